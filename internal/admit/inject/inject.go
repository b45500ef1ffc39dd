// Package inject puts the catalogue's injectors into the admission chain, each as
// the webhook that it really is.
package inject

import (
	"context"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
)

// New returns a mutator for every injector.
func New(c *producer.Catalogue) admit.Engine {
	var engine admit.Engine
	for _, injector := range c.Injectors() {
		engine.Mutators = append(engine.Mutators, webhook{injector})
	}
	return engine
}

type webhook struct{ producer.Injector }

func (w webhook) Hook() admit.Hook {
	return admit.Hook{Phase: admit.Webhook, Configuration: w.Configuration, Reinvoke: w.Reinvoke}
}

func (w webhook) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	if req.Pod == nil {
		return admit.Mutation{}
	}
	injection := w.Inject(req.Object.Object, req.Namespace)
	return admit.Mutation{
		Outcome:     admit.Outcome{Findings: injection.Findings, Assumptions: injection.Assumptions, Gaps: injection.Gaps},
		Object:      injection.Object,
		By:          w.Name,
		Rule:        result.RuleRef{Stage: result.StageProducer},
		Approximate: injection.Approximate,
		Unknown:     injection.Unknown,
	}
}
