package check

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/spelling"
)

// slips reports what was mistyped in an object of the inputs. A rule or a GitOps
// object that a person wrote is read as strictly as --rules, and one that a chart
// renders as strictly as its route. Admission judges the fields of the rest.
func (cl *Cluster) slips(app *source.App, o *manifest.Object, makesPods bool) []result.Finding {
	kind := o.GroupVersionKind().GroupKind()
	isStrict := rules.IsRule(kind) || spelling.IsInTable(kind.Group, kind.Kind)
	isWritten, isExported := o.Origin.Line > 0, spelling.IsExported(o)

	var findings []result.Finding
	add := func(slips []spelling.Slip, refuses bool) {
		for _, slip := range slips {
			if slip.Certain || !isExported {
				findings = append(findings, slip.Finding(o, refuses && slip.Certain && !isExported))
			}
		}
	}
	add(spelling.Repeats(o), isStrict)
	if !isExported && !kube.IsWorkload(kind) {
		add(spelling.Kind(o, cl.Rules), true)
	}
	if isStrict && !isExported {
		add(spelling.Fields(o, cl.Rules), isWritten || !cl.applyOf(app, o).DropsUnknownFields())
	}

	refusals := refusalByKustomize(app, o)
	lost := slices.IndexFunc(o.Repeats(), func(r manifest.Repeat) bool { return r.Line == 0 && !r.Same })
	switch {
	case len(refusals) > 0 && !makesPods: // Else its pods are refused for it.
		findings = append(findings, refusals...)
	case len(refusals) == 0 && lost >= 0 && (makesPods || isStrict || len(o.Repeats()[lost].Path) == 1):
		r := o.Repeats()[lost]
		slip := spelling.Slip{Path: r.Path, Origin: o.Origin, Message: fmt.Sprintf("%s in the chart's output", r), Hint: "only the last one counts"}
		findings = append(findings, slip.Finding(o, false))
	}
	return findings
}
