package rules

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// kindsByGroup lists every kind of the groups that hold rules and gain new kinds
// seldom, if ever.
var kindsByGroup = map[string][]string{
	"": {
		"Namespace", "ResourceQuota", "LimitRange", "Node", "ServiceAccount", "ConfigMap", "Secret", "Pod", "PodTemplate", "ReplicationController",
		"Service", "Endpoints", "Event", "PersistentVolume", "PersistentVolumeClaim", "Binding", "ComponentStatus",
	},
	"node.k8s.io": {"RuntimeClass"},
	"admissionregistration.k8s.io": {
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
		"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration",
	},
	"templates.gatekeeper.sh": {"ConstraintTemplate"},
	"podtailor.dev":           {"PodProfile", "ClusterPodProfile", "PodProducer", HeaderKind},
}

// homes gives the group of each rule whose name no other API is known to use.
var homes = map[string]string{
	"resourcequota": "", "limitrange": "", "priorityclass": "scheduling.k8s.io", "runtimeclass": "node.k8s.io",
	"validatingadmissionpolicy": "admissionregistration.k8s.io", "validatingadmissionpolicybinding": "admissionregistration.k8s.io",
	"constrainttemplate": "templates.gatekeeper.sh", "podprofile": "podtailor.dev", "clusterpodprofile": "podtailor.dev",
}

// checkSpelling refuses a rule with a slip in its kind or apiVersion. No engine
// would pick it up, and pods would pass for want of it.
func checkSpelling(o *manifest.Object) error {
	kinds, closed := kindsByGroup[o.Group()]
	// Other tools' files have versions without a group too, such as Helm's v2.
	closed = closed && (o.Group() != "" || o.GetAPIVersion() == "v1")
	if closed && !slices.Contains(kinds, o.GetKind()) {
		return o.Errorf(fieldpath.Keys("kind"), "%s has no such kind; it has %s", o.GetAPIVersion(), strings.Join(kinds, ", "))
	}
	if home, ok := homes[strings.ToLower(o.GetKind())]; ok && (home != o.Group() || strings.ToLower(o.GetKind()) == o.GetKind()) {
		return o.Errorf(fieldpath.Keys("apiVersion"), "no matches for kind %q in version %q", o.GetKind(), o.GetAPIVersion())
	}
	return nil
}
