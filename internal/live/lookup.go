package live

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// standIn takes the place of each value of a Secret.
const standIn = "hidden-by-podtailor"

type lookupKey struct{ apiVersion, kind, namespace, name string }

// Lookup answers a chart's lookup as Helm does, but with no value of a Secret.
// Each question goes to the server once, so all renders see the same cluster.
func (c *Client) Lookup(ctx context.Context, apiVersion, kind, namespace, name string) (map[string]any, error) {
	found, err := c.lookups.Get(lookupKey{apiVersion, kind, namespace, name}, func() (map[string]any, error) {
		objects, ok := c.resource(schema.FromAPIVersionAndKind(apiVersion, kind), namespace)
		if !ok {
			return nil, fmt.Errorf("the cluster does not serve %s of %s", kind, apiVersion)
		}
		found, err := lookUp(ctx, objects, name, kind == "Secret")
		if apierrors.IsNotFound(err) {
			return map[string]any{}, nil
		}
		return found, err
	})
	if err != nil {
		return nil, err
	}
	return runtime.DeepCopyJSON(found), nil
}

func lookUp(ctx context.Context, objects dynamic.ResourceInterface, name string, secret bool) (map[string]any, error) {
	if name != "" {
		object, err := objects.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		if secret {
			hideValues(object)
		}
		return object.Object, nil
	}
	items := []any{}
	err := Each(ctx, objects.List, metav1.ListOptions{}, func(item *unstructured.Unstructured) {
		if secret {
			hideValues(item)
		}
		items = append(items, item.Object)
	})
	return map[string]any{"items": items}, err
}

// hideValues also hides annotations, in which deploy tools keep a copy of the Secret.
func hideValues(secret *unstructured.Unstructured) {
	data, _ := secret.Object["data"].(map[string]any)
	for key := range data {
		data[key] = base64.StdEncoding.EncodeToString([]byte(standIn))
	}
	annotations := secret.GetAnnotations()
	for key := range annotations {
		if !strings.HasPrefix(key, "meta.helm.sh/") {
			annotations[key] = standIn
		}
	}
	secret.SetAnnotations(annotations)
}
