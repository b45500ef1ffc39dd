package learn

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
)

// MaxOwnerDepth ends a cycle of owner references.
const MaxOwnerDepth = 8

// IsWorkload reports whether an object is a Pod or a built-in owner of pods.
func IsWorkload(o *manifest.Object) bool { return kube.IsWorkload(o.GroupVersionKind().GroupKind()) }

// OwnerOf returns the reference to an object's controller, or else to its first owner.
func OwnerOf(o metav1.Object) *metav1.OwnerReference {
	references := o.GetOwnerReferences()
	if len(references) == 0 {
		return nil
	}
	return &references[max(slices.IndexFunc(references, func(r metav1.OwnerReference) bool { return r.Controller != nil && *r.Controller }), 0)]
}

// KindOf is the kind that a reference names.
func KindOf(r *metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// owner returns the owner of an object, or nil when it has none or that is missing.
func (c *cluster) owner(o *manifest.Object) *manifest.Object {
	r := OwnerOf(o)
	if r == nil {
		return nil
	}
	return cmp.Or(c.Get(KindOf(r).Group, r.Kind, o.GetNamespace(), r.Name), c.Get(KindOf(r).Group, r.Kind, "", r.Name))
}
