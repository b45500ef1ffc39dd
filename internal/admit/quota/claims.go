package quota

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	quotav1 "k8s.io/apiserver/pkg/quota/v1"
	storagehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/kubernetes/pkg/quota/v1/evaluator/core"

	"podtailor.dev/podtailor/internal/admit"
)

func claimEvaluator() quotav1.Evaluator { return core.NewPersistentVolumeClaimEvaluator(nil) }

// Claim is an admitted volume claim that a pod needs.
type Claim struct {
	*corev1.PersistentVolumeClaim
	Scope ClaimScope
}

// ClaimScope says how many claims there are.
type ClaimScope int

// The scopes. A claim for each replica, as a StatefulSet makes, outlives its pod and
// is taken over in a rollout. That of an ephemeral volume comes and goes with each pod.
const (
	Shared ClaimScope = iota
	PerReplica
	PerPod
)

// assumeClass speaks of the quotas that a claim without a class might come under.
func (qs *Quotas) assumeClass(req *admit.Request) (assumptions []string) {
	for _, q := range qs.byNamespace[req.Namespace.Name] {
		if req.Claim != nil && !storagehelpers.PersistentVolumeClaimHasClass(req.Claim) && q.boundsClasses() {
			assumptions = append(assumptions, fmt.Sprintf("the default StorageClass is assumed to be none that quota %s/%s names", q.Namespace, q.Name))
		}
	}
	return assumptions
}

func (q *quota) boundsClasses() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(q.Spec.Hard)), func(name corev1.ResourceName) bool {
		return strings.Contains(string(name), ".storageclass.storage.k8s.io/")
	})
}
