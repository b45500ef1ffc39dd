package unseen

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// foreignKinds can refuse pods, by engines that podtailor does not hold.
var foreignKinds = []struct {
	group, kind string
	stage       result.Stage
	namespaced  bool
}{
	{"policies.kubewarden.io", "ClusterAdmissionPolicy", result.StagePolicy, false},
	{"policies.kubewarden.io", "ClusterAdmissionPolicyGroup", result.StagePolicy, false},
	{"policies.kubewarden.io", "AdmissionPolicy", result.StagePolicy, true},
	{"policies.kubewarden.io", "AdmissionPolicyGroup", result.StagePolicy, true},
	{"policy.jspolicy.com", "JsPolicy", result.StagePolicy, false},
	{"capsule.clastix.io", "Tenant", result.StagePolicy, false},
	{"quota.openshift.io", "ClusterResourceQuota", result.StageQuota, false},
	{"hnc.x-k8s.io", "HierarchicalResourceQuota", result.StageQuota, false}, // it reaches the namespaces below its own
}

type foreignRule struct {
	// namespace is empty for a rule that may act in any.
	namespace string
	finding   result.Finding
}

func foreignRules(set *rules.Set) []foreignRule {
	var all []foreignRule
	for _, k := range foreignKinds {
		for _, o := range set.OfKind(k.group, k.kind) {
			if mode, _, _ := unstructured.NestedString(o.Object, "spec", "mode"); mode == "monitor" {
				continue
			}
			rule := foreignRule{finding: result.Finding{
				Stage: k.stage, Severity: result.Undecided, Rule: o.GetName(), Origin: o.Origin,
				Message: fmt.Sprintf("podtailor has no engine for %s.%s", k.kind, k.group),
				Hint:    "check --live --server-dry-run asks the cluster",
			}}
			if k.namespaced {
				rule.namespace = o.GetNamespace()
			}
			all = append(all, rule)
		}
	}
	return all
}
