package gatekeeper

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// describe gives the constraints, the mutators and the ExpansionTemplates.
func describe(set *rules.Set) []admit.RuleInfo {
	var infos []admit.RuleInfo
	for _, o := range set.OfKinds(func(kind schema.GroupKind) bool { return strings.HasSuffix(kind.Group, ".gatekeeper.sh") }) {
		spec, _ := o.Object["spec"].(map[string]any)
		info := admit.RuleInfo{Stage: result.StageGatekeeper, Name: o.GetName(), Origin: o.Origin}
		switch o.Group() {
		case "constraints.gatekeeper.sh":
			if template := set.Get("templates.gatekeeper.sh", "ConstraintTemplate", "", strings.ToLower(o.GetKind())); template != nil {
				info.Shared, info.Reads = admit.TermsIn(fieldpath.Under(template.Object["spec"], "targets")), admit.FieldsUnder(template.Object["spec"], "targets")
			}
		case "mutations.gatekeeper.sh":
			info.Writes = admit.WrittenUnder(spec, "location", "assign")
		case "expansion.gatekeeper.sh":
		default:
			continue
		}
		info.Own, info.Match, info.ReadsUnnamed = admit.TermsIn(spec["parameters"]), admit.TermsIn(spec["match"], spec["applyTo"]), info.Shared.Names("walk(")
		info.Reads = info.Reads.Union(admit.FieldsUnder(spec, "parameters", "labelSelector"))
		infos = append(infos, info)
	}
	return infos
}
