package judge

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	enginecontext "github.com/kyverno/kyverno/pkg/engine/context"
	"github.com/kyverno/kyverno/pkg/engine/factories"
	"github.com/kyverno/kyverno/pkg/engine/jmespath"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	names "k8s.io/apimachinery/pkg/util/validation"
)

// contextLoader loads a rule's context entries. Kyverno's own loader gets the
// variables and ConfigMaps; it never sees an entry that leaves the process.
type contextLoader struct {
	evaluation *evaluation
	kyverno    engineapi.ContextLoader
}

func (e *evaluation) contextLoader(p kyvernov1.PolicyInterface, r kyvernov1.Rule) engineapi.ContextLoader {
	return contextLoader{e, factories.DefaultContextLoaderFactory(configMaps{e})(p, r)}
}

// Load defers each entry until the rule reads it, as Kyverno does.
func (l contextLoader) Load(ctx context.Context, jp jmespath.Interface, _ engineapi.RawClient, _ engineapi.RegistryClientFactory,
	entries []kyvernov1.ContextEntry, variables enginecontext.Interface,
) error {
	for i, entry := range entries {
		outside := outsideEntry{evaluation: l.evaluation}
		switch {
		case entry.APICall != nil:
			outside.why = callsAPI
		case entry.GlobalReference != nil:
			outside.why = readsGlobal
		case entry.ImageRegistry != nil:
			outside.why = readsRegistry
		default:
			if err := l.kyverno.Load(ctx, jp, nil, nil, entries[i:i+1], variables); err != nil {
				return err
			}
			continue
		}
		deferred, err := enginecontext.NewDeferredLoader(entry.Name, outside, logr.Discard())
		if err == nil {
			err = variables.AddDeferredLoader(deferred)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outsideEntry is a context entry that cannot be loaded offline.
type outsideEntry struct {
	evaluation *evaluation
	why        reason
}

func (o outsideEntry) LoadData() error { return o.evaluation.cannot(o.why) }

func (outsideEntry) HasLoaded() bool { return false }

// configMaps serves the ConfigMaps among the rules.
type configMaps struct{ evaluation *evaluation }

func (c configMaps) Get(_ context.Context, namespace, name string) (*corev1.ConfigMap, error) {
	for _, o := range c.evaluation.cluster.ofKind("v1", "ConfigMap", namespace) {
		if o.GetName() == name {
			configMap := &corev1.ConfigMap{}
			return configMap, convert(o, configMap)
		}
	}
	// The name may come from the object, and be one that no ConfigMap can have.
	if len(names.IsDNS1123Subdomain(name))+len(names.IsDNS1123Label(namespace)) > 0 {
		return nil, apierrors.NewNotFound(corev1.Resource("configmaps"), name)
	}
	if c.evaluation.doubt == "" {
		c.evaluation.hint = fmt.Sprintf("save the output of `kubectl get configmap %s -n %s -o yaml`, and give that file with --rules", name, namespace)
	}
	return nil, c.evaluation.cannot(notGiven("ConfigMap", namespace, name))
}
