package judge

import (
	"strings"

	kyvernov2 "github.com/kyverno/kyverno/api/kyverno/v2"
	"github.com/kyverno/kyverno/pkg/admissionpolicy"
	"github.com/kyverno/kyverno/pkg/config"
	"github.com/kyverno/kyverno/pkg/userinfo"
	"github.com/kyverno/kyverno/pkg/utils/match"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// review is one object on its way through one step.
type review struct {
	request   admissionv1.AdmissionRequest
	object    *unstructured.Unstructured
	namespace *corev1.Namespace
	requester kyvernov2.RequestInfo
	unknown   mask.Unknown
	// rules is made by the first ClusterPolicy or Policy that needs it.
	rules *ruleContext
}

func (c *cluster) newReview(request wire.Request) (*review, error) {
	r := &review{object: &unstructured.Unstructured{}, namespace: request.Namespace}
	if err := r.object.UnmarshalJSON(request.Object); err != nil {
		return nil, err
	}
	if !request.NamespaceKnown {
		r.unknown |= mask.Namespace
	}
	if request.User == nil {
		r.unknown |= mask.User
		// Kyverno ignores conditions on a requester who is empty.
		request.User = &authenticationv1.UserInfo{Username: "unknown", Groups: []string{"system:authenticated"}}
	}
	roles, clusterRoles, err := userinfo.GetRoleRef(c.roleBindings, c.clusterRoleBindings, *request.User, r.namespace.Name)
	if controller, ok := strings.CutPrefix(request.User.Username, "system:serviceaccount:kube-system:"); ok && strings.HasSuffix(controller, "-controller") {
		clusterRoles = append(clusterRoles, "system:controller:"+controller)
	}
	r.requester = kyvernov2.RequestInfo{AdmissionUserInfo: *request.User, Roles: roles, ClusterRoles: clusterRoles}
	kind := metav1.GroupVersionKind(r.object.GroupVersionKind())
	r.request = admissionv1.AdmissionRequest{
		Kind: kind, RequestKind: &kind, Resource: request.Resource, RequestResource: &request.Resource,
		Name: r.object.GetName(), Namespace: r.namespace.Name, Operation: admissionv1.Create,
		UserInfo: *request.User, Object: runtime.RawExtension{Raw: request.Object}, DryRun: new(false),
		Options: runtime.RawExtension{Raw: []byte(`{"apiVersion":"meta.k8s.io/v1","kind":"CreateOptions"}`)},
	}
	return r, err
}

// replace puts a mutated object before the policies that follow.
func (r *review) replace(object *unstructured.Unstructured) (err error) {
	r.object = object
	r.request.Object.Raw, err = object.MarshalJSON()
	return err
}

func (r *review) attributes() admission.Attributes {
	return admission.NewAttributesRecord(r.object, nil, r.object.GroupVersionKind(), r.namespace.Name, r.request.Name,
		schema.GroupVersionResource(r.request.Resource), "", admission.Create, nil, false, admissionpolicy.NewUser(r.request.UserInfo))
}

// selected says whether a request meets the selectors of all Kyverno's webhooks. A
// namespace that is not known is assumed not to have opted out.
func (c *cluster) selected(r *review) truth {
	webhook := c.config.GetWebhook()
	object := known(selects(webhook.ObjectSelector, r.object.GetLabels()))
	if selects(webhook.NamespaceSelector, r.namespace.Labels) {
		return object
	}
	return object.and(r.inNamespace(webhook.NamespaceSelector))
}

// filters reports whether Kyverno lets a request pass unread. A user who is not
// known is assumed not to be excluded.
func (c *cluster) filters(r *review) bool {
	user := r.requester
	return c.config.ToFilter(r.object.GroupVersionKind(), "", r.namespace.Name, r.request.Name) ||
		r.unknown&mask.User == 0 && c.config.IsExcluded(user.AdmissionUserInfo.Username, user.AdmissionUserInfo.Groups, user.Roles, user.ClusterRoles)
}

// unfiltered keeps the engine from applying the filters a second time.
type unfiltered struct{ config.Configuration }

func (unfiltered) ToFilter(_ schema.GroupVersionKind, _, _, _ string) bool { return false }

// inNamespace applies a namespace selector. A nil one selects every namespace.
func (r *review) inNamespace(selector *metav1.LabelSelector) truth {
	if selector == nil || r.unknown&mask.Namespace == 0 {
		return known(selects(selector, r.namespace.Labels))
	}
	answer, byName := yes, &metav1.LabelSelector{}
	for key, value := range selector.MatchLabels {
		if key == corev1.LabelMetadataName {
			byName.MatchLabels = map[string]string{key: value}
		} else {
			answer = maybe(unknownNamespace)
		}
	}
	for _, e := range selector.MatchExpressions {
		if e.Key == corev1.LabelMetadataName {
			byName.MatchExpressions = append(byName.MatchExpressions, e)
		} else {
			answer = maybe(unknownNamespace)
		}
	}
	return answer.and(known(selects(byName, r.namespace.Labels)))
}

func selects(selector *metav1.LabelSelector, set map[string]string) bool {
	if selector == nil {
		return true
	}
	matches, err := match.CheckSelector(selector, set)
	return err == nil && matches
}

// list serves a slice where Kyverno wants a lister.
type list[T any] []T

func (l list[T]) List(labels.Selector) ([]T, error) { return l, nil }
