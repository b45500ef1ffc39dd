// Package request describes what is sent to an API server: an object, its
// namespace and its sender, each as far as podtailor knows it.
package request

import (
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Request is the creation of one object: a pod, the workload or custom resource
// that owns pods, or a volume claim that a pod needs.
type Request struct {
	// Object is decoded and defaulted, as a webhook would receive it. A pod that
	// a controller makes has only a generateName until validation.
	Object *unstructured.Unstructured
	// Pod is Object as a Go type, or nil when Object is no Pod.
	Pod *corev1.Pod
	// Claim is the same for a PersistentVolumeClaim.
	Claim     *corev1.PersistentVolumeClaim
	Resource  schema.GroupVersionResource
	Namespace Namespace
	// User is who sends the request, or nil when unknown, as for whatever the
	// user deploys. A rule that depends on an unknown user is undecided.
	User *authenticationv1.UserInfo
	// Spawned says that an operator makes the object, and may make others for it
	// that podtailor does not predict.
	Spawned bool
	// DropsUnknownFields says that the sender asks for no strict field validation.
	DropsUnknownFields bool
	// Reversed asks a mutator whose rules have no fixed order to take the opposite one.
	Reversed bool
}

// Namespace is the namespace of a request.
type Namespace struct {
	// Namespace is never nil and always has the label kubernetes.io/metadata.name.
	*corev1.Namespace
	// Known says that the rules hold the namespace. Otherwise only its name is
	// known, and a rule that depends on its other labels is undecided.
	Known bool
}

// UnknownNamespace is a namespace that the rules do not hold.
func UnknownNamespace(name string) Namespace {
	return Namespace{Namespace: &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelMetadataName: name}},
	}}
}

// Match is the answer of a selector.
type Match int

// The answers. Maybe is for a selector on labels that are not known.
const (
	No Match = iota
	Maybe
	Yes
)

// Matches applies a namespace selector. A nil selector matches every namespace,
// and an invalid one cannot be decided.
func (n Namespace) Matches(selector *metav1.LabelSelector) Match {
	if selector == nil {
		return Yes
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return Maybe
	}
	requirements, _ := parsed.Requirements()
	match := Yes
	for _, r := range requirements {
		if !n.Known && r.Key() != corev1.LabelMetadataName {
			match = Maybe
		} else if !r.Matches(labels.Set(n.Labels)) {
			return No
		}
	}
	return match
}

// NotGiven is the reason to give for a rule that depends on an unknown namespace.
func (n Namespace) NotGiven() string {
	return fmt.Sprintf("depends on the labels of namespace %q, which is not among the rules", n.Name)
}

// ServiceAccount is the user that a service account authenticates as.
func ServiceAccount(namespace, name string) *authenticationv1.UserInfo {
	return &authenticationv1.UserInfo{
		Username: "system:serviceaccount:" + namespace + ":" + name,
		Groups:   []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
	}
}
