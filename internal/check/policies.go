package check

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/policy"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// policyEngines are the engines that are costly to start, and so outlive a run.
type policyEngines struct {
	engines []admit.Engine
	// from is what they were started with, less what an edit by fix can change.
	from    []*manifest.Object
	ignored []result.Finding
}

func (c *Checker) policyEngines(ctx context.Context, cluster string, set *rules.Set) (*policyEngines, error) {
	from := slices.DeleteFunc(slices.Clone(set.Watched(nil).All()), func(o *manifest.Object) bool {
		return kube.IsWorkload(o.GroupVersionKind().GroupKind()) || o.Group() == "podtailor.dev"
	})
	if old := c.policies[cluster]; old != nil {
		if slices.EqualFunc(old.from, from, samePolicyInput) {
			return old, nil
		}
		old.close()
		delete(c.policies, cluster)
	}

	p := &policyEngines{from: from}
	starters := []func(context.Context, *rules.Set) (admit.Engine, error){policy.New, p.startGatekeeper, c.kyverno.New}
	p.engines = make([]admit.Engine, len(starters))
	errs := make([]error, len(starters))
	var wg sync.WaitGroup
	for i, start := range starters {
		wg.Go(func() { p.engines[i], errs[i] = start(ctx, set) })
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		p.close()
		return nil, err
	}
	c.policies[cluster] = p
	return p, nil
}

// samePolicyInput compares by name alone the kinds that charts fill with random
// keys and certificates on every render.
func samePolicyInput(a, b *manifest.Object) bool {
	if slices.Contains([]string{"Secret", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService"}, a.GetKind()) {
		return a.Ref() == b.Ref()
	}
	return reflect.DeepEqual(a.Object, b.Object)
}

func (p *policyEngines) close() {
	for _, engine := range p.engines {
		if engine.Close != nil {
			engine.Close()
		}
	}
}
