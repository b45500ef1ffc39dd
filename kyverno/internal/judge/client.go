package judge

import (
	"context"
	"fmt"
	"io"
	"strings"

	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
)

const readsSecret reason = "takes a Secret for parameters, and policies are never shown a Secret's values"

// client is the API server as a rule sees it. It serves the request's namespace
// and the parameters of CEL rules.
type client struct{ evaluation *evaluation }

// collection holds the objects of one kind in a namespace, or outside all.
type collection struct {
	kind      schema.GroupKind
	namespace string
}

func (c *cluster) ofKind(apiVersion, kind, namespace string) []*unstructured.Unstructured {
	return c.objects[collection{schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind(), namespace}]
}

func (c client) GetNamespace(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return c.evaluation.review.namespace, nil
}

func (c client) IsNamespaced(group, _, kind string) (bool, error) {
	if group == "" && kind == "Secret" {
		return false, c.evaluation.cannot(readsSecret)
	}
	return len(c.evaluation.cluster.objects[collection{kind: schema.GroupKind{Group: group, Kind: kind}}]) == 0, nil
}

func (c client) GetResource(_ context.Context, apiVersion, kind, namespace, name string, _ ...string) (*unstructured.Unstructured, error) {
	for _, o := range c.evaluation.cluster.ofKind(apiVersion, kind, namespace) {
		if o.GetName() == name {
			return o, nil
		}
	}
	// Kyverno fails on a missing name even where the rule allows that, so such a
	// rule can only work with parameters that were not given.
	if !c.refusesWithoutParameters() {
		return nil, c.evaluation.cannot(notGiven(kind, namespace, name))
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
	if len(found.Items) == 0 && !c.refusesWithoutParameters() {
		c.evaluation.assumption = fmt.Sprintf("no %s with labels %s is among the rules, so %s is assumed not to apply",
			kind, metav1.FormatLabelSelector(selector), c.evaluation.rule.subject())
	}
	return found, nil
}

func (c client) refusesWithoutParameters() bool {
	action := only(c.evaluation.rule.source).Validation.CEL.ParamRef.ParameterNotFoundAction
	return action != nil && *action == admissionregistrationv1.DenyAction
}

func notGiven(kind, namespace, name string) reason {
	return reason(fmt.Sprintf("needs %s %s, which is not among the rules", kind, cache.NewObjectName(namespace, name)))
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
