package intree

import (
	"cmp"
	"context"
	"slices"
	"strings"

	storagev1 "k8s.io/api/storage/v1"
	storagehelpers "k8s.io/component-helpers/storage/volume"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

// defaultClass gives its name to a claim that has no StorageClass. Upstream's plugin
// would link the kubelet's code for mounting volumes.
type defaultClass string

// findDefaultClass takes the newest of several defaults, then the first by name.
func findDefaultClass(set *rules.Set) defaultClass {
	defaults := slices.DeleteFunc(slices.Clone(set.OfKind(storagev1.GroupName, "StorageClass")), func(o *manifest.Object) bool {
		annotations := o.GetAnnotations()
		return annotations["storageclass.kubernetes.io/is-default-class"] != "true" && annotations["storageclass.beta.kubernetes.io/is-default-class"] != "true"
	})
	if len(defaults) == 0 {
		return ""
	}
	return defaultClass(slices.MinFunc(defaults, func(a, b *manifest.Object) int {
		return cmp.Or(b.GetCreationTimestamp().Compare(a.GetCreationTimestamp().Time), strings.Compare(a.GetName(), b.GetName()))
	}).GetName())
}

func (defaultClass) Hook() admit.Hook { return admit.Hook{Phase: admit.InTree} }

func (d defaultClass) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	if d == "" || req.Claim == nil || storagehelpers.PersistentVolumeClaimHasClass(req.Claim) {
		return admit.Mutation{}
	}
	return admit.Mutation{Object: fieldpath.Keys("spec", "storageClassName").Set(req.Object.Object, string(d))}
}
