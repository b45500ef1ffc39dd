package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

const forbidden = "RBAC forbids it"

// Each pages through a typed list, calling visit for every item.
func Each[Item any, List runtime.Object](ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), options metav1.ListOptions, visit func(*Item)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := list(ctx, options)
		// A server that has dropped the list's revision offers to go on at the latest.
		if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsResourceExpired(err) && status.ErrStatus.Continue != "" {
			options.Continue = status.ErrStatus.Continue
			return list(ctx, options)
		}
		return page, err
	})
	pages.PageBufferSize = 1
	return pages.EachListItemWithAlloc(ctx, options, func(item runtime.Object) error {
		if typed, ok := any(item).(*Item); ok {
			visit(typed)
		}
		return nil
	})
}

// List returns the objects of a kind in a namespace, or in all for "". A kind
// that the cluster does not serve has none.
func (c *Client) List(ctx context.Context, kind schema.GroupKind, namespace string) ([]*manifest.Object, error) {
	return c.listSome(ctx, kind, namespace, nil)
}

// listSome is List for the objects that want accepts, or all when it is nil.
func (c *Client) listSome(ctx context.Context, kind schema.GroupKind, namespace string, want func(*manifest.Object) bool) ([]*manifest.Object, error) {
	resource, ok := c.served.kinds[kind]
	if !ok {
		return nil, c.served.failed[kind.Group]
	}
	if !resource.namespaced {
		namespace = ""
	}
	var objects []*manifest.Object
	err := Each(ctx, c.dynamic.Resource(resource.GroupVersionResource).Namespace(namespace).List, metav1.ListOptions{}, func(item *unstructured.Unstructured) {
		item.SetManagedFields(nil)
		if o := manifest.New(item.Object, result.InCluster); want == nil || want(o) {
			objects = append(objects, o)
		}
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("list %s: %w", resource.GroupResource(), err)
	}
	return objects, nil
}

// Broken gives the server's words when it cannot serve a custom kind, as when
// the kind's conversion webhook is down. The rest of the cluster is still worth
// reading. For any other error it is empty.
func Broken(kind schema.GroupKind, err error) string {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	// A kind whose cache cannot be filled is throttled for as long as that lasts.
	failing := apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err)
	if !answered || !failing || kube.IsBuiltIn(kind.Group) {
		return ""
	}
	return "the server answered: " + status.Error()
}

// get returns one cluster-scoped object of a served kind.
func (c *Client) get(ctx context.Context, kind schema.GroupKind, name string) (*manifest.Object, error) {
	object, err := c.dynamic.Resource(c.served.kinds[kind].GroupVersionResource).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return manifest.New(object.Object, result.InCluster), nil
}

// resource returns the client for one version of a kind, if the cluster serves it.
func (c *Client) resource(kind schema.GroupVersionKind, namespace string) (dynamic.ResourceInterface, bool) {
	served, ok := c.served.kinds[kind.GroupKind()]
	if _, inVersion := slices.BinarySearch(c.served.apiVersions, kind.GroupVersion().String()+"/"+kind.Kind); !ok || !inVersion {
		return nil, false
	}
	if !served.namespaced {
		namespace = ""
	}
	return c.dynamic.Resource(kind.GroupVersion().WithResource(served.Resource)).Namespace(namespace), true
}

// metadataOf returns the metadata of an object, or nil if the cluster lacks it.
func (c *Client) metadataOf(ctx context.Context, o *manifest.Object) (*metav1.PartialObjectMetadata, error) {
	served, ok := c.served.kinds[o.GroupVersionKind().GroupKind()]
	if !ok || o.GetName() == "" {
		return nil, nil
	}
	namespace := o.GetNamespace()
	if !served.namespaced {
		namespace = ""
	}
	found, err := c.metadata.Resource(served.GroupVersionResource).Namespace(namespace).Get(ctx, o.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return found, err
}
