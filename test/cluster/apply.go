package cluster

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"podtailor.dev/podtailor/internal/manifest"
)

// Apply creates or updates the objects of a YAML or JSON stream in order, by
// server-side apply. An object without a namespace goes into the given one, or
// into "default" if that is empty. Apply waits for a kind to be served, so a
// custom resource may follow its definition.
func (c *Cluster) Apply(ctx context.Context, namespace, manifests string) error {
	objects, err := manifest.Read("manifests", []byte(manifests))
	if err != nil {
		return err
	}
	for _, object := range objects {
		resource, err := c.Resource(ctx, &object.Unstructured, namespace)
		if err == nil {
			_, err = resource.Apply(ctx, object.GetName(), &object.Unstructured, metav1.ApplyOptions{FieldManager: "podtailor-test", Force: true})
		}
		if err != nil {
			return fmt.Errorf("apply %s: %w", object.Ref(), err)
		}
	}
	return nil
}

// Resource returns the client for an object's kind and namespace, once the
// kind is served. The namespace is chosen as by Apply.
func (c *Cluster) Resource(ctx context.Context, object *unstructured.Unstructured, namespace string) (dynamic.ResourceInterface, error) {
	kind := object.GroupVersionKind()
	var client dynamic.ResourceInterface
	err := c.Await(ctx, "kind "+kind.Kind, func(context.Context) error {
		served, err := c.Client.Discovery().ServerResourcesForGroupVersion(object.GetAPIVersion())
		if err != nil {
			return err
		}
		for _, r := range served.APIResources {
			if r.Kind != kind.Kind || strings.Contains(r.Name, "/") {
				continue
			}
			all := c.Dynamic.Resource(kind.GroupVersion().WithResource(r.Name))
			if client = all; r.Namespaced {
				client = all.Namespace(cmp.Or(object.GetNamespace(), namespace, metav1.NamespaceDefault))
			}
			return nil
		}
		return fmt.Errorf("%s does not serve it", object.GetAPIVersion())
	})
	return client, err
}
