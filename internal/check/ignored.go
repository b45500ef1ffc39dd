package check

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/profiles"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Ignored warns of the rules that a cluster holds and does not apply.
func Ignored(set *rules.Set) []result.Finding {
	findings := append([]result.Finding{}, profiles.Ignored(set)...)
	for _, engine := range []struct {
		kind  string
		stage result.Stage
	}{{"ValidatingAdmissionPolicy", result.StageVAP}, {"MutatingAdmissionPolicy", result.StageMAP}} {
		for _, binding := range set.OfKind(admissionv1.GroupName, engine.kind+"Binding") {
			name, _, _ := unstructured.NestedString(binding.Object, "spec", "policyName")
			if set.Snapshot && set.Holds(binding) && set.Get(admissionv1.GroupName, engine.kind, "", name) == nil {
				findings = append(findings, result.Finding{
					Stage: engine.stage, Severity: result.Warning, Rule: binding.GetName(), Object: binding.Ref(), Origin: binding.Origin,
					Message: fmt.Sprintf("the cluster ignores this binding, since it has no %s %q", engine.kind, name),
				})
			}
		}
	}
	return findings
}
