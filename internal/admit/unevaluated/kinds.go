package unevaluated

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// foreignKind acts on pods by an engine that podtailor does not hold.
type foreignKind struct {
	// stage is that of an undecided finding. A kind without one seldom decides a
	// verdict, and is an assumption.
	stage      result.Stage
	namespaced bool
}

var foreignKinds = map[string]foreignKind{
	"ClusterAdmissionPolicy.policies.kubewarden.io":                 {result.StagePolicy, false},
	"ClusterAdmissionPolicyGroup.policies.kubewarden.io":            {result.StagePolicy, false},
	"AdmissionPolicy.policies.kubewarden.io":                        {result.StagePolicy, true},
	"AdmissionPolicyGroup.policies.kubewarden.io":                   {result.StagePolicy, true},
	"JsPolicy.policy.jspolicy.com":                                  {result.StagePolicy, false},
	"Tenant.capsule.clastix.io":                                     {result.StagePolicy, false},
	"PodSecurityPolicy.policy":                                      {result.StagePolicy, false},
	"ClusterImagePolicy.policy.sigstore.dev":                        {result.StagePolicy, false},
	"ClusterImagePolicy.portieris.cloud.ibm.com":                    {result.StagePolicy, false},
	"ImagePolicy.portieris.cloud.ibm.com":                           {result.StagePolicy, true},
	"NvAdmissionControlSecurityRule.neuvector.com":                  {result.StagePolicy, false},
	"ModRule.api.kubemod.io":                                        {result.StagePolicy, true},
	"AdmissionConfiguration.apiserver.config.k8s.io":                {result.StagePolicy, false},
	"PodSecurityConfiguration.pod-security.admission.config.k8s.io": {result.StagePolicy, false},
	"ClusterResourceQuota.quota.openshift.io":                       {result.StageQuota, false},
	"AppliedClusterResourceQuota.quota.openshift.io":                {result.StageQuota, true},
	"ResourcePool.capsule.clastix.io":                               {result.StageQuota, false},
	"HierarchicalResourceQuota.hnc.x-k8s.io":                        {result.StageQuota, false}, // it reaches the namespaces below its own
	"ClusterResourceOverride.operator.autoscaling.openshift.io":     {},
	"Scheduler.config.openshift.io":                                 {},
	"Image.config.openshift.io":                                     {},
	"SecurityPolicy.config.stackrox.io":                             {},
	"ClusterQueue.kueue.x-k8s.io":                                   {},
	"Queue.scheduling.volcano.sh":                                   {},
	"Provisioner.karpenter.sh":                                      {},
	"ComputeClass.cloud.google.com":                                 {},
	"PodDefault.kubeflow.org":                                       {namespaced: true},
	"PodPreset.settings.k8s.io":                                     {namespaced: true},
	"PodPreset.redhatcop.redhat.io":                                 {namespaced: true},
}

// ruleLike tells the other kinds whose names say that they act on pods.
var ruleLike = regexp.MustCompile(`Quota$|Admission|^(Cluster)?(Pod|Container|Workload)\w*(Policy|Rule|Constraints?)$`)

type foreignRule struct {
	// namespace is empty for a rule that may act in any.
	namespace string
	outcome   admit.Outcome
}

func foreignRules(set *rules.Set) []foreignRule {
	var all []foreignRule
	for _, o := range set.All() {
		kind := o.GroupVersionKind().GroupKind()
		k, known := foreignKinds[kind.String()]
		takes := func(policy *manifest.Object) bool { return rules.ParamKind(policy) == kind }
		if !known && (!ruleLike.MatchString(kind.Kind) || kube.IsBuiltIn(kind.Group) || rules.IsRule(kind) || slices.ContainsFunc(set.InGroup("admissionregistration.k8s.io"), takes)) {
			continue
		}
		if mode, _, _ := unstructured.NestedString(o.Object, "spec", "mode"); mode == "monitor" || mode == "warn" {
			continue
		}
		var rule foreignRule
		if k.namespaced {
			rule.namespace = o.GetNamespace()
		}
		if message := "podtailor has no engine for " + kind.String(); k.stage == "" {
			rule.outcome.Assumptions = []string{message + ", which is assumed to change no verdict"}
		} else {
			rule.outcome.Findings = []result.Finding{undecided(k.stage, o, message)}
		}
		all = append(all, rule)
	}
	return all
}

func undecided(stage result.Stage, rule *manifest.Object, message string) result.Finding {
	return result.Finding{
		Stage: stage, Severity: result.Undecided, Rule: cmp.Or(rule.GetName(), rule.GetKind()), Origin: rule.Origin,
		Message: message, Hint: "check --live --server-dry-run asks the cluster",
	}
}

// resizers notes the VerticalPodAutoscalers that set the requests of an object's pods.
func resizers(set *rules.Set, req *admit.Request) (assumptions []string) {
	for _, o := range set.OfKind("autoscaling.k8s.io", "VerticalPodAutoscaler") {
		target, _, _ := unstructured.NestedStringMap(o.Object, "spec", "targetRef")
		if target["name"] != req.Object.GetName() || target["kind"] != req.Object.GetKind() || o.GetNamespace() != req.Namespace.Name {
			continue
		}
		// A bare Off is false in YAML.
		if mode, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "updatePolicy", "updateMode"); mode != "Off" && mode != false {
			assumptions = append(assumptions, fmt.Sprintf("%s changes the requests of new pods, and is assumed to keep within the rules", o.Ref()))
		}
	}
	return assumptions
}
