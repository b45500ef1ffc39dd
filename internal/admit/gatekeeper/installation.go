package gatekeeper

import (
	configv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	syncsetv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/rules"
)

// installation is how Gatekeeper is set up in the cluster.
type installation struct {
	validating, mutating webhook
	excluder             *process.Excluder
	// synced holds the kinds that Gatekeeper copies into data.inventory. It is
	// empty when the rules do not say.
	synced map[schema.GroupKind]bool
}

// webhook is the part of a webhook's configuration that decides what it sees.
type webhook struct {
	hook                admit.Hook
	namespaces, objects *metav1.LabelSelector
}

func readInstallation(set *rules.Set) (*installation, error) {
	in := &installation{excluder: process.New(), synced: map[schema.GroupKind]bool{}}
	for _, o := range set.OfKind("config.gatekeeper.sh", "Config") {
		var config configv1alpha1.Config
		if err := o.Decode(&config); err != nil {
			return nil, err
		}
		if config.Name != "config" {
			return nil, o.Errorf(nil, "config resource must have name 'config'")
		}
		in.excluder.Add(config.Spec.Match)
		for _, entry := range config.Spec.Sync.SyncOnly {
			in.synced[schema.GroupKind{Group: entry.Group, Kind: entry.Kind}] = true
		}
	}
	for _, o := range set.OfKind("syncset.gatekeeper.sh", "SyncSet") {
		var syncSet syncsetv1alpha1.SyncSet
		if err := o.Decode(&syncSet); err != nil {
			return nil, err
		}
		for _, entry := range syncSet.Spec.GVKs {
			in.synced[schema.GroupKind{Group: entry.Group, Kind: entry.Kind}] = true
		}
	}
	var err error
	if in.validating, err = readWebhook(set, "ValidatingWebhookConfiguration", "validation.gatekeeper.sh"); err != nil {
		return nil, err
	}
	in.mutating, err = readWebhook(set, "MutatingWebhookConfiguration", "mutation.gatekeeper.sh")
	return in, err
}

// readWebhook finds a webhook by its name, or gives that of a default install.
func readWebhook(set *rules.Set, kind, name string) (webhook, error) {
	for _, o := range set.OfKind(admissionregistrationv1.GroupName, kind) {
		// Charts leave placeholders in their own webhooks, so only this one is decoded.
		own, found := fieldpath.Keys("webhooks").Named(name).Get(o.Object)
		if !found {
			continue
		}
		// A validating webhook's fields are a subset of a mutating one's.
		var configuration admissionregistrationv1.MutatingWebhookConfiguration
		if err := o.With(fieldpath.Keys("webhooks"), []any{own}).Decode(&configuration); err != nil {
			return webhook{}, err
		}
		w := configuration.Webhooks[0]
		reinvoke := w.ReinvocationPolicy != nil && *w.ReinvocationPolicy == admissionregistrationv1.IfNeededReinvocationPolicy
		hook := admit.Hook{Phase: admit.Webhook, Configuration: o.GetName(), Reinvoke: reinvoke}
		return webhook{hook: hook, namespaces: w.NamespaceSelector, objects: w.ObjectSelector}, nil
	}
	return webhook{
		hook: admit.Hook{Phase: admit.Webhook, Configuration: "gatekeeper-mutating-webhook-configuration"},
		namespaces: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "admission.gatekeeper.sh/ignore", Operator: metav1.LabelSelectorOpDoesNotExist},
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{"gatekeeper-system"}},
		}},
	}, nil
}

// sees says whether a request reaches the webhook and gets past the Config. A
// namespace that is not known is taken not to have opted out.
func (in *installation) sees(w webhook, p process.Process, req *admit.Request) admit.Match {
	if in.excludes(p, req.Namespace.Name) || !selects(w.objects, req.Object.GetLabels()) {
		return admit.No
	}
	if selects(w.namespaces, req.Namespace.Labels) {
		return admit.Yes
	}
	return req.Namespace.Matches(w.namespaces)
}

func (in *installation) excludes(p process.Process, namespace string) bool {
	excluded, err := in.excluder.IsNamespaceExcluded(p, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}})
	return err == nil && excluded
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err != nil || parsed.Matches(set)
}
