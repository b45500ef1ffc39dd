package gatekeeper

import (
	"encoding/json"
	"sync"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/transform"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/request"
)

// review is one object put before the constraints. Each engine's form of it is
// made once, and only if a constraint asks.
type review struct {
	object    *unstructured.Unstructured
	namespace request.Namespace
	source    types.SourceType
	userKnown bool

	rego func() (ast.Value, error)
	cel  func() (*admission.VersionedAttributes, error)
}

// originalReview is the review of a request's own object.
func originalReview(req *admit.Request) *review {
	kind, resource := metav1.GroupVersionKind(req.Object.GroupVersionKind()), metav1.GroupVersionResource(req.Resource)
	sent := admissionv1.AdmissionRequest{
		RequestKind: &kind, Resource: resource, RequestResource: &resource, DryRun: new(false),
		Options: runtime.RawExtension{Raw: []byte(`{"apiVersion":"meta.k8s.io/v1","kind":"CreateOptions"}`)},
	}
	if req.User != nil {
		sent.UserInfo = *req.User
	}
	r := newReview(req.Object, req.Namespace, types.SourceTypeOriginal, sent)
	r.userKnown = req.User != nil
	return r
}

func newReview(object *unstructured.Unstructured, namespace request.Namespace, source types.SourceType, sent admissionv1.AdmissionRequest) *review {
	sent.Kind, sent.Operation = metav1.GroupVersionKind(object.GroupVersionKind()), admissionv1.Create
	sent.Name, sent.Namespace = object.GetName(), namespace.Name
	r := &review{object: object, namespace: namespace, source: source, userKnown: true}
	r.rego = sync.OnceValues(func() (ast.Value, error) {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&sent)
		if err != nil {
			return nil, err
		}
		if fields["namespaceObject"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(namespace.Namespace); err != nil {
			return nil, err
		}
		fields["object"] = object.Object
		return ast.InterfaceToValue(fields)
	})
	r.cel = sync.OnceValues(func() (*admission.VersionedAttributes, error) {
		raw, err := json.Marshal(object.Object)
		if err != nil {
			return nil, err
		}
		withObject := sent
		withObject.Object.Raw = raw
		return transform.RequestToVersionedAttributes(&withObject)
	})
	return r
}
