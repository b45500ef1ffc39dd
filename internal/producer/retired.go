package producer

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/manifest"
)

// Retires reports whether a built-in workload is a Deployment that a Rollout
// takes over and scales down to nothing.
func (c *Catalogue) Retires(workload *manifest.Object) bool {
	return workload.GetKind() == "Deployment" && c.retired()[types.NamespacedName{Namespace: workload.GetNamespace(), Name: workload.GetName()}]
}

func (c *Catalogue) retiredDeployments() map[types.NamespacedName]bool {
	retired := map[types.NamespacedName]bool{}
	for _, rollout := range c.set.OfKind("argoproj.io", "Rollout") {
		ref, _, _ := unstructured.NestedStringMap(rollout.Object, "spec", "workloadRef") // the Rollout's own check reports a bad one
		if ref["kind"] == "Deployment" && (ref["scaleDown"] == "onsuccess" || ref["scaleDown"] == "progressively") {
			retired[types.NamespacedName{Namespace: rollout.GetNamespace(), Name: ref["name"]}] = true
		}
	}
	return retired
}
