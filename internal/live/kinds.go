package live

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/result"
)

var (
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
	configMapKind = schema.GroupKind{Kind: "ConfigMap"}
	jobKind       = schema.GroupKind{Group: "batch", Kind: "Job"}
	crdKind       = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

// role is how a kind bears on pods.
type role struct {
	stage result.Stage
	// advisory kinds refuse no pod by themselves.
	advisory bool
}

// roleOf tells the kinds that every snapshot holds.
func roleOf(kind schema.GroupKind) (role, bool) {
	is := func(names ...string) bool { return slices.Contains(names, kind.String()) }
	const admission = ".admissionregistration.k8s.io"
	switch {
	case is("Namespace"):
		return role{stage: result.StagePodSecurity}, true
	case is("ResourceQuota"):
		return role{stage: result.StageQuota}, true
	case is("LimitRange"):
		return role{stage: result.StageLimitRange}, true
	case is("ServiceAccount"):
		return role{result.StageServiceAccount, true}, true
	case is("VerticalPodAutoscaler.autoscaling.k8s.io"):
		return role{result.StageAdvice, true}, true
	case is("PriorityClass.scheduling.k8s.io"):
		return role{stage: result.StagePriority}, true
	case is("RuntimeClass.node.k8s.io"):
		return role{stage: result.StageRuntimeClass}, true
	case is("Node", "NodePool.karpenter.sh"):
		return role{stage: result.StageScheduler}, true
	case is("ValidatingAdmissionPolicy"+admission, "ValidatingAdmissionPolicyBinding"+admission):
		return role{stage: result.StageVAP}, true
	case is("MutatingAdmissionPolicy"+admission, "MutatingAdmissionPolicyBinding"+admission):
		return role{stage: result.StageMAP}, true
	case is("MutatingWebhookConfiguration"+admission, "ValidatingWebhookConfiguration"+admission):
		return role{result.StageServer, true}, true
	case is("SecurityContextConstraints.security.openshift.io", "StorageClass.storage.k8s.io"):
		return role{result.StagePolicy, true}, true
	case is("PodProfile.podtailor.dev", "ClusterPodProfile.podtailor.dev"):
		return role{stage: result.StageProfile}, true
	case is("ClusterPolicy.kyverno.io", "Policy.kyverno.io", "PolicyException.kyverno.io"),
		kind.Group == "policies.kyverno.io" && !strings.Contains(kind.Kind, "Deleting"):
		return role{stage: result.StageKyverno}, true
	case strings.HasSuffix(kind.Group, ".gatekeeper.sh") && !slices.Contains([]string{"status", "externaldata", "connection"}, strings.TrimSuffix(kind.Group, ".gatekeeper.sh")):
		return role{stage: result.StageGatekeeper}, true
	}
	return role{}, false
}
