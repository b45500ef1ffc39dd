package check

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// quantityFindings reviews the quantities of any object. loopsAt, which may be
// nil, tells where the object's operator is known never to settle.
func (cl *Cluster) quantityFindings(written, deployed *manifest.Object, loopsAt func(fieldpath.Path) bool) []result.Finding {
	kind := deployed.GroupVersionKind().GroupKind()
	var findings []result.Finding
	for _, issue := range quantity.Review(deployed.Object, cl.Rules.Definition(kind)) {
		f := result.Finding{
			Stage: result.StageQuantity, Severity: result.Warning, Message: issue.Message,
			Object: written.Ref(), Path: issue.Path.String(), Origin: written.Locate(issue.Path),
		}
		switch {
		case issue.Kind == quantity.Invalid && kube.IsWorkload(kind):
			continue // the pod is refused for it
		case issue.Kind == quantity.Invalid:
			f.Severity = result.Error
		case issue.Kind == quantity.Unsettled && loopsAt != nil && loopsAt(issue.Path):
			f.Severity, f.Hint = result.Error, "this version of the operator finds a change here on every pass, and never settles"
		}
		if f.Severity == result.Error {
			f.Violations = []result.Violation{{Reason: result.Invalid, Field: f.Path}}
		}
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b result.Finding) int { return a.Origin.Line - b.Origin.Line })
	return findings
}
