package request

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
)

// Attributes restates the request for an upstream plugin, which wants object in
// a Go type of its own choice.
func (r *Request) Attributes(object runtime.Object) admission.Attributes {
	requester := &user.DefaultInfo{}
	if r.User != nil {
		requester.Name, requester.Groups = r.User.Username, r.User.Groups
	}
	return admission.NewAttributesRecord(object, nil, r.Object.GroupVersionKind(), r.Namespace.Name, r.Object.GetName(),
		r.Resource, "", admission.Create, &metav1.CreateOptions{}, false, requester)
}
