package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/profile"
)

// statusKeeper keeps the InForce condition of both kinds of profile. A request
// without a namespace is for a ClusterPodProfile.
type statusKeeper struct {
	cache         client.Reader
	status        client.SubResourceWriter
	configuration string
	handler       *Handler
}

func watchStatus(mgr manager.Manager, configuration string, h *Handler) error {
	s := &statusKeeper{cache: mgr.GetCache(), status: mgr.GetClient().Status(), configuration: configuration, handler: h}
	in := func(namespace func(client.Object) string) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []reconcile.Request {
			return append(s.requests(ctx, v1alpha1.ClusterPodProfileKind, ""), s.requests(ctx, v1alpha1.PodProfileKind, namespace(o))...)
		})
	}
	return builder.ControllerManagedBy(mgr).Named("status").
		Watches(emptyProfile(v1alpha1.PodProfileKind), &handler.EnqueueRequestForObject{}).
		Watches(emptyProfile(v1alpha1.ClusterPodProfileKind), &handler.EnqueueRequestForObject{}).
		Watches(&corev1.Namespace{}, in(client.Object.GetName), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&admissionregistrationv1.MutatingWebhookConfiguration{}, in(client.Object.GetNamespace)).
		Complete(s)
}

func (s *statusKeeper) requests(ctx context.Context, kind, namespace string) []reconcile.Request {
	list := unstructured.UnstructuredList{Object: emptyProfile(kind + "List").Object}
	// Before the cache has started, each profile's own event is yet to come.
	_ = s.cache.List(ctx, &list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy)
	out := make([]reconcile.Request, len(list.Items))
	for i := range list.Items {
		out[i].NamespacedName = client.ObjectKeyFromObject(&list.Items[i])
	}
	return out
}

func (s *statusKeeper) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	u := emptyProfile(v1alpha1.PodProfileKind)
	if req.Namespace == "" {
		u = emptyProfile(v1alpha1.ClusterPodProfileKind)
	}
	if err := s.cache.Get(ctx, req.NamespacedName, u); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	u = unpack(u)
	reason, message, err := s.judge(ctx, u)
	if err != nil {
		return reconcile.Result{}, err
	}
	condition := metav1.Condition{
		Type: v1alpha1.ConditionInForce, Status: metav1.ConditionFalse, ObservedGeneration: u.GetGeneration(), Reason: reason, Message: message,
	}
	if reason == v1alpha1.ReasonActive {
		condition.Status = metav1.ConditionTrue
	}
	var status v1alpha1.ProfileStatus
	old, _ := u.Object["status"].(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(old, &status) // what does not decode is replaced
	if !meta.SetStatusCondition(&status.Conditions, condition) {
		return reconcile.Result{}, nil
	}
	if u.Object["status"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&status); err != nil {
		return reconcile.Result{}, err
	}
	if err = s.status.Update(ctx, u); apierrors.IsConflict(err) {
		err = nil // another replica was first, and its change brings us back here
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

func (s *statusKeeper) judge(ctx context.Context, u *unstructured.Unstructured) (reason, message string, err error) {
	p, err := readProfile(u)
	if invalid, ok := errors.AsType[*profile.FieldError](err); ok {
		return v1alpha1.ReasonInvalid, invalid.Error(), nil
	} else if err != nil {
		return v1alpha1.ReasonInvalid, err.Error(), nil
	}
	called, err := s.calledIn(ctx)
	if err != nil {
		return "", "", err
	}
	if called == nil {
		return v1alpha1.ReasonWebhookNotConfigured,
			fmt.Sprintf("no MutatingWebhookConfiguration %q with the webhook %s exists", s.configuration, v1alpha1.WebhookName), nil
	}
	namespaces, err := s.namespaces(ctx, u.GetNamespace())
	if err != nil {
		return "", "", err
	}
	reason, message = v1alpha1.ReasonNoNamespaceSelected, "namespaceSelector matches no namespace"
	for i := range namespaces {
		ns := &namespaces[i]
		switch {
		case !p.Reaches(profile.Namespace{Name: ns.Name, Labels: ns.Labels, Known: true}):
		case called.Matches(labels.Set(ns.Labels)) && !s.handler.exempt(nil, ns.Name):
			return v1alpha1.ReasonActive, "it applies to pods created from now on", nil
		default:
			reason, message = v1alpha1.ReasonNamespaceExcluded, "the webhook is not called in any namespace that it applies to"
		}
	}
	return reason, message, nil
}

// namespaces returns the one named, or all.
func (s *statusKeeper) namespaces(ctx context.Context, name string) ([]corev1.Namespace, error) {
	if name != "" {
		one := make([]corev1.Namespace, 1)
		return one, s.cache.Get(ctx, client.ObjectKey{Name: name}, &one[0])
	}
	var list corev1.NamespaceList
	err := s.cache.List(ctx, &list, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// calledIn selects the namespaces in which the API server calls the webhook. It
// is nil when the webhook is not configured.
func (s *statusKeeper) calledIn(ctx context.Context) (labels.Selector, error) {
	var configuration admissionregistrationv1.MutatingWebhookConfiguration
	err := s.cache.Get(ctx, client.ObjectKey{Name: s.configuration}, &configuration)
	i := slices.IndexFunc(configuration.Webhooks, func(w admissionregistrationv1.MutatingWebhook) bool { return w.Name == v1alpha1.WebhookName })
	if i < 0 {
		return nil, client.IgnoreNotFound(err)
	}
	return metav1.LabelSelectorAsSelector(configuration.Webhooks[i].NamespaceSelector)
}
