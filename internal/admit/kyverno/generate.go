package kyverno

import (
	"context"
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

// generators names the policies that may add a quota or a LimitRange to a
// namespace. Kyverno makes those after admission, so podtailor never sees them.
type generators struct {
	snapshot bool
	list     []generator
}

type generator struct {
	policy *manifest.Object
	kind   string
}

// newGenerators returns nil when there is no such policy.
func newGenerators(set *rules.Set) *generators {
	g := &generators{snapshot: set.Snapshot}
	for _, o := range set.OfKinds(isOwnKind) {
		if o.Group() != rulesGroup && (o.Group() != celGroup || !strings.HasSuffix(o.GetKind(), "GeneratingPolicy")) {
			continue
		}
		made := fieldpath.Under(fieldpath.Under(o.Object["spec"], "generate"), "kind", "kinds")
		if o.Group() == celGroup {
			made = fieldpath.Under(o.Object["spec"], "expression", "value")
		}
		text := strings.ToLower(fmt.Sprint(made...))
		for _, kind := range []string{"ResourceQuota", "LimitRange"} {
			if strings.Contains(text, strings.ToLower(kind)) {
				g.list = append(g.list, generator{o, kind})
			}
		}
	}
	if g.list == nil {
		return nil
	}
	return g
}

// Validate adds the assumptions to a pod. A snapshot holds what was generated
// in the namespaces that it knows.
func (g *generators) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	var out admit.Outcome
	if req.Pod == nil || g.snapshot && req.Namespace.Known {
		return out
	}
	for _, gen := range g.list {
		if !namespaced(gen.policy) || gen.policy.GetNamespace() == req.Namespace.Name {
			out.Assumptions = append(out.Assumptions,
				fmt.Sprintf("Kyverno policy %q generates a %s, which counts only if it is among the rules", gen.policy.GetName(), gen.kind))
		}
	}
	return out
}
