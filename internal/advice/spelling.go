package advice

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// outOfSync gives the quantity warning to a built-in workload. Argo CD respells
// its quantities before it compares them, unless it holds an unknown field: see
// remarshal in gitops-engine/pkg/diff.
func outOfSync(pod *check.Pod) (findings []result.Finding) {
	app, owner := pod.App, pod.Owner
	if !app.Route.ComparesSpelling || pod.Spawned != nil || pod.Result.Hook != "" || app.ApplyOf(owner) == source.ApplyServerSide {
		return nil
	}
	i := slices.IndexFunc(pod.Result.Findings, func(f result.Finding) bool {
		return f.Object == owner.Ref() && slices.ContainsFunc(f.Violations, func(v result.Violation) bool {
			return v.Reason == result.UnknownField || v.Reason == result.RepeatedKey
		})
	})
	if i < 0 {
		return nil
	}
	for _, found := range quantity.Find(owner.Object, quantity.SchemaOf(nil, owner.Object)) {
		if spelling, err := quantity.Respell(found.Value); err == nil && !spelling.Settled {
			at := owner.Locate(found.Path)
			findings = append(findings, result.Finding{
				Stage: result.StageQuantity, Severity: result.Warning, Object: owner.Ref(), Path: found.Path.String(), Origin: at, At: at, App: app.Name, Cluster: app.Cluster,
				Message: fmt.Sprintf("%s is %s, which the cluster stores as %s, so %s keeps it OutOfSync: write %q", found.Path, quantity.Text(found.Value), spelling.Stable, app.Route.Tool, spelling.Stable),
				Hint:    fmt.Sprintf("%s compares the spelling only because of the unknown field %s", app.Route.Tool, pod.Result.Findings[i].Path),
			})
		}
	}
	return findings
}
