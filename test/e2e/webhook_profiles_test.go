package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/profile/profiletest"
)

func (c webhookCluster) refuseInvalidProfiles(t *testing.T) {
	for _, invalid := range profiletest.InvalidSpecs() {
		if invalid.Server == "" {
			continue
		}
		err := c.Apply(t.Context(), "default", profileText("PodProfile", "invalid", invalid.Spec))
		if err == nil || !strings.Contains(err.Error(), "spec."+invalid.Server) {
			t.Errorf("%s: got %v, want a refusal of spec.%s", invalid.Spec, err, invalid.Server)
		}
	}
}

// conditions lists each profile as "namespace/name: status reason: message".
func (c webhookCluster) conditions(t *testing.T) string {
	t.Helper()
	var out strings.Builder
	for _, resource := range []string{"podprofiles", "clusterpodprofiles"} {
		list, err := c.Dynamic.Resource(schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: resource}).List(t.Context(), metav1.ListOptions{})
		must(t, err)
		for _, item := range list.Items {
			var status v1alpha1.ProfileStatus
			must(t, json.Unmarshal([]byte(asJSON(t, item.Object["status"])), &status))
			if len(status.Conditions) == 0 {
				out.WriteString("pending\n")
			}
			for _, condition := range status.Conditions {
				fmt.Fprintf(&out, "%s/%s: %s %s: %s\n", item.GetNamespace(), item.GetName(), condition.Status, condition.Reason, condition.Message)
			}
		}
	}
	return out.String()
}

func (c webhookCluster) reportStatus(t *testing.T) {
	says := func(want string) { c.eventually(t, want, func() string { return c.conditions(t) }) }
	newNamespace(t, c.Cluster, "excluded")
	for _, namespace := range []string{"default", "excluded", "kube-system"} {
		must(t, c.Apply(t.Context(), namespace, profileText("PodProfile", "idle", "{}")))
	}
	must(t, c.Apply(t.Context(), "default", profileText("PodProfile", "half", "{containers: [{name: app, default: {limits: {a.io/gpu: 500m}}}]}")))
	must(t, c.Apply(t.Context(), "", profileText("ClusterPodProfile", "later", "{namespaceSelector: {matchLabels: {env: later}}}")))

	says("default/idle: True Active: it applies to pods created from now on")
	says("excluded/idle: False NamespaceExcluded: the webhook is not called in any namespace that it applies to")
	says("kube-system/idle: False NamespaceExcluded")
	says(`default/half: False Invalid: spec.containers[0].default.limits["a.io/gpu"] is invalid: an extended resource takes a whole number`)
	says("/later: False NoNamespaceSelected: namespaceSelector matches no namespace")
	must(t, c.Apply(t.Context(), "", "{apiVersion: v1, kind: Namespace, metadata: {name: later, labels: {env: later}}}"))
	says("/later: True Active")
}
