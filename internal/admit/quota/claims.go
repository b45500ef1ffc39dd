package quota

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"
	storagehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/kubernetes/pkg/quota/v1/evaluator/core"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/result"
)

func claimEvaluator() quotav1.Evaluator { return core.NewPersistentVolumeClaimEvaluator(nil) }

// validateClaims judges the claims of a pod's ephemeral volumes. Those of a
// StatefulSet or an operator outlive the pods, and are left to Capacity.
func (qs *Quotas) validateClaims(req *admit.Request) admit.Outcome {
	var out admit.Outcome
	ephemeral := req.EphemeralClaims()
	for _, claim := range ephemeral {
		ref := result.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name}
		create := &admit.Request{Object: &unstructured.Unstructured{}, Resource: corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"), Namespace: req.Namespace}
		create.Object.SetName(claim.Name)
		for _, f := range qs.judge(create, claim, claimEvaluator()) {
			f.Object = ref
			out.Findings = append(out.Findings, f)
		}
	}
	classless := func(claim *corev1.PersistentVolumeClaim) bool {
		return !storagehelpers.PersistentVolumeClaimHasClass(claim)
	}
	for _, q := range qs.byNamespace[req.Namespace.Name] {
		if q.boundsClasses() && slices.ContainsFunc(slices.Concat(ephemeral, kube.Claims(req.Object), req.Claims), classless) {
			out.Assumptions = append(out.Assumptions, fmt.Sprintf("the default StorageClass is assumed to be none that quota %s/%s names", q.Namespace, q.Name))
		}
	}
	return out
}

func (q *quota) boundsClasses() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(q.Spec.Hard)), func(name corev1.ResourceName) bool {
		return strings.Contains(string(name), ".storageclass.storage.k8s.io/")
	})
}
