package judge

import (
	"context"
	"io"
	"slices"
	"strings"

	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const readsSecret reason = "takes a Secret for parameters, and policies are never shown a Secret's values"

// client is the API server as a rule sees it. It serves the request's namespace
// and the parameters of CEL rules.
type client struct{ evaluation *evaluation }

// ofKind lists the objects of one kind in a namespace, or outside all.
func (c *cluster) ofKind(apiVersion, kind, namespace string) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, o := range c.objects {
		if o.GetAPIVersion() == apiVersion && o.GetKind() == kind && o.GetNamespace() == namespace {
			found = append(found, o)
		}
	}
	return found
}

func (c client) GetNamespace(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return c.evaluation.review.namespace, nil
}

func (c client) IsNamespaced(group, _, kind string) (bool, error) {
	if group == "" && kind == "Secret" {
		return false, c.evaluation.cannot(readsSecret)
	}
	return !slices.ContainsFunc(c.evaluation.cluster.objects, func(o *unstructured.Unstructured) bool {
		return o.GroupVersionKind().GroupKind() == schema.GroupKind{Group: group, Kind: kind} && o.GetNamespace() == ""
	}), nil
}

func (c client) GetResource(_ context.Context, apiVersion, kind, namespace, name string, _ ...string) (*unstructured.Unstructured, error) {
	for _, o := range c.evaluation.cluster.ofKind(apiVersion, kind, namespace) {
		if o.GetName() == name {
			return o, nil
		}
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: strings.ToLower(kind) + "s"}, name)
}

func (c client) ListResource(_ context.Context, apiVersion, kind, namespace string, selector *metav1.LabelSelector) (*unstructured.UnstructuredList, error) {
	found := &unstructured.UnstructuredList{}
	for _, o := range c.evaluation.cluster.ofKind(apiVersion, kind, namespace) {
		if selects(selector, o.GetLabels()) {
			found.Items = append(found.Items, *o)
		}
	}
	return found, nil
}

func (c client) GetResources(_ context.Context, _, _, _, _, _, _ string, _ *metav1.LabelSelector) ([]engineapi.Resource, error) {
	return nil, c.evaluation.cannot(callsAPI)
}

func (c client) RawAbsPath(_ context.Context, _, _ string, _ io.Reader) ([]byte, error) {
	return nil, c.evaluation.cannot(callsAPI)
}

func (c client) CanI(_ context.Context, _, _, _, _, _ string) (bool, string, error) {
	return false, "", c.evaluation.cannot(callsAPI)
}
