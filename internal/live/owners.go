package live

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Owners follows controller references upwards. It lists the metadata of each
// kind once, when it first meets it. It is not safe for concurrent use.
type Owners struct {
	client    *Client
	namespace string
	listed    map[schema.GroupKind]bool
	hidden    map[schema.GroupKind]bool
	above     map[types.UID]*metav1.OwnerReference
}

// Owners returns a follower for one namespace, or for all when it is "".
func (c *Client) Owners(namespace string) *Owners {
	return &Owners{
		client: c, namespace: namespace,
		listed: map[schema.GroupKind]bool{}, hidden: map[schema.GroupKind]bool{}, above: map[types.UID]*metav1.OwnerReference{},
	}
}

// Know takes all the objects of a kind, which then need not be listed.
func (o *Owners) Know(kind schema.GroupKind, objects []*manifest.Object) {
	o.listed[kind] = true
	for _, object := range objects {
		o.above[object.GetUID()] = metav1.GetControllerOf(object)
	}
}

// Of lists an object's controllers, nearest first, as far as RBAC shows them.
func (o *Owners) Of(ctx context.Context, object metav1.Object) ([]result.Ref, error) {
	var chain []result.Ref
	for ref := metav1.GetControllerOfNoCopy(object); ref != nil && len(chain) < learn.MaxOwnerDepth; ref = o.above[ref.UID] {
		chain = append(chain, result.Ref{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: object.GetNamespace(), Name: ref.Name})
		if err := o.list(ctx, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()); err != nil {
			return nil, err
		}
	}
	return chain, nil
}

func (o *Owners) list(ctx context.Context, kind schema.GroupKind) error {
	resource, served := o.client.served.kinds[kind]
	// Even a Secret's metadata can hold its values, in the last applied manifest.
	if o.listed[kind] || !served || !resource.namespaced || kind.Kind == "Secret" {
		return nil
	}
	o.listed[kind] = true
	lister := o.client.metadata.Resource(resource.GroupVersionResource).Namespace(o.namespace)
	err := Each(ctx, lister.List, metav1.ListOptions{}, func(item *metav1.PartialObjectMetadata) {
		o.above[item.UID] = metav1.GetControllerOf(item)
	})
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || Broken(kind, err) != "" {
		o.hidden[kind] = true
		return nil
	}
	return err
}
