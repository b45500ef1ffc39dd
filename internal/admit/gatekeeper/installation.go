package gatekeeper

import (
	"context"
	"slices"
	"strings"

	configv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/config/v1alpha1"
	syncsetv1alpha1 "github.com/open-policy-agent/gatekeeper/v3/apis/syncset/v1alpha1"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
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
	if in.mutating, err = readWebhook(set, "MutatingWebhookConfiguration", "mutation.gatekeeper.sh"); err != nil {
		return nil, err
	}
	in.mutating.off = listsAll(set, "mutatingwebhookconfigurations") && in.validating.given && !in.mutating.given
	return in, nil
}

// listsAll reports whether the rules hold every object of a resource that the cluster has.
func listsAll(set *rules.Set, resource string) bool {
	return set.Snapshot && !slices.ContainsFunc(set.Hidden, func(h rules.Hidden) bool { return strings.HasPrefix(h.Resource, resource) })
}

// reach says whether a request reaches a webhook and gets past the Config.
func (in *installation) reach(ctx context.Context, w webhook, p process.Process, req *admit.Request) unknown.Reach {
	if in.excludes(p, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: req.Namespace.Name}}) {
		return unknown.Reach{}
	}
	return w.reach(ctx, req)
}

func (in *installation) excludes(p process.Process, object client.Object) bool {
	excluded, err := in.excluder.IsNamespaceExcluded(p, object)
	return err == nil && excluded
}
