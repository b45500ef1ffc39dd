package gatekeeper

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/schema"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// mutator is Gatekeeper's mutating webhook.
type mutator struct {
	rules []*mutationRule
	// system holds the rules that need no external data.
	system  *mutation.System
	install *installation
}

func newMutator(objects []*manifest.Object, install *installation) (*mutator, error) {
	// Errors quote the ID of a mutation, and must not differ from run to run.
	m := &mutator{install: install, system: mutation.NewSystem(mutation.SystemOpts{NewUUID: func() uuid.UUID { return uuid.Nil }})}
	for _, o := range objects {
		rule, err := readMutationRule(o)
		if err != nil {
			return nil, err
		}
		m.rules = append(m.rules, rule)
		if rule.external {
			continue
		}
		// Gatekeeper accepts mutators that conflict, and runs none of them.
		if err := m.system.Upsert(rule.mutator); err != nil && !errors.As(err, &schema.ErrConflictingSchema{}) {
			return nil, o.Errorf(nil, "%w", err)
		}
	}
	return m, nil
}

// Hook gives the webhook's place in the chain.
func (m *mutator) Hook() admit.Hook { return m.install.mutating.hook }

// Mutate applies the rules until the object settles.
func (m *mutator) Mutate(ctx context.Context, req *admit.Request) admit.Mutation {
	var out admit.Mutation
	seen := m.install.reach(ctx, m.install.mutating, process.Mutation, req)
	if !seen.Possible {
		return admit.Mutation{Skipped: true}
	}
	target := mutable(req)
	mutated, err := false, error(nil)
	if seen.Doubt == "" {
		mutated, err = m.system.Mutate(ctx, target)
	}
	if err != nil {
		out.Findings = []result.Finding{m.failure(err)}
		return out
	}
	if !mutated {
		out.Findings = m.undecided(*target, req.Namespace, seen, req.Object)
		return out
	}
	out.Findings = m.undecided(*target, req.Namespace, seen, req.Object, target.Object)
	var applied []string
	for _, rule := range m.rules {
		if !rule.external && req.Namespace.Matches(rule.namespaces) == request.Yes && rule.wouldChange(*target, req.Object) {
			applied = append(applied, rule.source.GetName())
			out.Rule = cmp.Or(out.Rule, result.RuleRef{Stage: result.StageGatekeeper, Name: rule.source.GetName(), Origin: rule.source.Origin})
		}
	}
	target.Object.SetNamespace(req.Object.GetNamespace())
	out.Object, out.By = target.Object.Object, strings.TrimSpace("Gatekeeper "+strings.Join(applied, ", "))
	return out
}

// undecided names the rules that may change one of the target's states, or
// would change it to what is not known.
func (m *mutator) undecided(target types.Mutable, namespace request.Namespace, seen unknown.Reach, states ...*unstructured.Unstructured) []result.Finding {
	var findings []result.Finding
	for _, rule := range m.rules {
		applies := seen.Within(namespace, rule.namespaces)
		if rule.external {
			applies.Doubt = "asks an external data provider, and policies may not reach the network or the disk"
		}
		changes := func(state *unstructured.Unstructured) bool { return rule.wouldChange(target, state) }
		if applies.Possible && applies.Doubt != "" && slices.ContainsFunc(states, changes) {
			findings = append(findings, finding(rule.source, result.Undecided, applies.Doubt))
		}
	}
	return findings
}

// failure is a refusal: the webhook's failure policy covers only a call that
// gets no answer.
func (m *mutator) failure(err error) result.Finding {
	f := result.Finding{Stage: result.StageGatekeeper, Severity: result.Error, Message: err.Error()}
	for _, rule := range m.rules {
		if strings.Contains(f.Message, "mutator "+rule.mutator.ID().String()+" failed") {
			f.Rule, f.Origin = rule.source.GetName(), rule.source.Origin
		}
	}
	return f
}

// mutable is a copy of the request's object for Gatekeeper to change.
func mutable(req *admit.Request) *types.Mutable {
	object := req.Object.DeepCopy()
	object.SetNamespace(req.Namespace.Name)
	return &types.Mutable{Object: object, Namespace: req.Namespace.Namespace, Source: types.SourceTypeOriginal, Operation: admissionv1.Create}
}
