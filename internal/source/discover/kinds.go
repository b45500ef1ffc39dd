package discover

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// reportMistypedKinds finds the objects that were meant as built-in workloads.
// They give no pods, and so would pass without a word.
func reportMistypedKinds(app *source.App) {
	for _, o := range app.Objects {
		if hint := kindHint(o); hint != "" {
			app.Findings = append(slices.Clip(app.Findings), result.Finding{
				Stage: result.StageValidation, Severity: result.Error, Object: o.Ref(), Path: "kind", Origin: o.Locate(fieldpath.Keys("kind")),
				Message: fmt.Sprintf("no matches for kind %q in version %q", o.GetKind(), o.GetAPIVersion()), Hint: hint,
			})
		}
	}
}

// kindHint is empty for any kind that a newer Kubernetes, or a CRD, may serve.
func kindHint(o *manifest.Object) string {
	kind := o.GroupVersionKind()
	meant := slices.IndexFunc(source.WorkloadKinds, func(name string) bool { return strings.EqualFold(name, kind.Kind) })
	_, hasContainers := source.Containers(o)
	switch {
	case meant >= 0 && slices.Contains([]string{"apps.k8s.io", "batch.k8s.io", "core.k8s.io"}, kind.Group):
		return "the group of a built-in workload does not end in .k8s.io"
	case strings.Contains(kind.Group, "."), slices.Contains(source.WorkloadKinds, kind.Kind):
		return ""
	case meant >= 0:
		return fmt.Sprintf("did you mean %s?", source.WorkloadKinds[meant])
	case hasContainers && !scheme.Scheme.Recognizes(kind):
		return "the built-in kinds that make pods are " + strings.Join(source.WorkloadKinds, ", ")
	}
	return ""
}
