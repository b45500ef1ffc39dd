// Package kyverno puts objects before Kyverno's policies. The engine itself runs in
// the program podtailor-kyverno, since it compiles only against a fork of a library
// that podtailor needs unforked. This package finds that program, starts it, and
// turns its answers into findings.
package kyverno

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Spare is a podtailor-kyverno that comes up while the inputs are rendered, and
// waits for its policies. The zero value has none.
type Spare struct {
	child atomic.Pointer[child]
}

// Prestart returns at once. It starts nothing unless the set has policies to run.
func Prestart(set *rules.Set) *Spare {
	s := &Spare{}
	if len(admissionPolicies(set)) > 0 {
		s.child.Store(start())
	}
	return s
}

// Close stops the child unless an engine has taken it.
func (s *Spare) Close() {
	if c := s.child.Swap(nil); c != nil {
		c.close()
	}
}

// New returns the engine for the set's Kyverno policies; the first that needs a
// child takes the spare one. It fails on a policy that Kyverno would not accept.
// Trouble with podtailor-kyverno is no error: it leaves pods undecided.
func (s *Spare) New(ctx context.Context, set *rules.Set) (admit.Engine, error) {
	e := &engine{policies: admissionPolicies(set)}
	var out admit.Engine
	if g := newGenerators(set); g != nil {
		out.Validators = append(out.Validators, g)
	}
	if len(e.policies) == 0 {
		return out, nil
	}
	out.Rules = sync.OnceValue(func() []admit.RuleInfo { return describe(e.policies) })
	objects := referredObjects(set, e.policies)
	load, err := newLoad(set, e.policies, objects)
	if err != nil {
		return admit.Engine{}, err
	}
	if e.child = s.child.Swap(nil); e.child == nil {
		e.child = start()
	}
	loaded := e.child.load(ctx, load)
	if r := loaded.Refusal; r != nil {
		e.child.close()
		return admit.Engine{}, refusal(slices.Concat(e.policies, objects), r)
	}
	for _, step := range loaded.Steps {
		if step != wire.Validate {
			out.Mutators = append(out.Mutators, mutator{e, step})
		}
	}
	e.validates = slices.Contains(loaded.Steps, wire.Validate)
	out.Validators, out.Close = append(out.Validators, e), e.child.close
	return out, nil
}

var faultyField = regexp.MustCompile(`\bspec(\.\w+|\[\d+\])+`)

func refusal(objects []*manifest.Object, r *wire.Refusal) error {
	if r.Index < 0 || r.Index >= len(objects) {
		return errors.New(r.Message)
	}
	// Without a field in the message, the path is the object's own.
	path, _ := fieldpath.Parse(faultyField.FindString(r.Message))
	return objects[r.Index].Errorf(path, "%s", r.Message)
}

// engine is Kyverno's validating webhooks.
type engine struct {
	policies  []*manifest.Object
	child     *child
	validates bool
}

// Validate runs the validating policies. It also speaks for the mutating ones
// when the child has failed, so that each policy is named once.
func (e *engine) Validate(ctx context.Context, req *admit.Request) admit.Outcome {
	response, err := &wire.Response{}, e.child.failure()
	if err == nil && e.validates {
		response, err = e.child.ask(ctx, wire.Validate, req)
	}
	if err != nil {
		return e.unevaluated(req, err)
	}
	return e.outcome(req, response)
}

func (e *engine) outcome(req *admit.Request, response *wire.Response) admit.Outcome {
	out := admit.Outcome{Assumptions: response.Assumptions}
	for _, answer := range response.Findings {
		f := finding(e.policies[answer.Policy], result.Severity(answer.Severity), answer.Message)
		f.Hint = answer.Hint
		if answer.UnknownNamespace {
			f.Message += req.Namespace.NotGiven()
		}
		if f.Severity != result.Undecided {
			f.Containers = admit.ContainersIn(f.Message, req.Object.Object)
			f = withViolations(f, req)
		}
		f.UnknownRequester = strings.HasSuffix(answer.Message, wire.UserReason)
		out.Findings = append(out.Findings, f)
	}
	return out
}

// unevaluated is the outcome without an engine. Which policies match is the
// engine's to say, so each one that could refuse or change a pod counts.
func (e *engine) unevaluated(req *admit.Request, cause error) admit.Outcome {
	var out admit.Outcome
	for _, p := range e.policies {
		switch {
		case req.Pod == nil || namespaced(p) && p.GetNamespace() != req.Namespace.Name:
		case binding(p):
			out.Findings = append(out.Findings, finding(p, result.Undecided, cause.Error()))
		default:
			out.Assumptions = []string{"Kyverno's audit policies were not run: " + cause.Error()}
		}
	}
	return out
}

func finding(policy *manifest.Object, severity result.Severity, message string) result.Finding {
	return result.Finding{Stage: result.StageKyverno, Severity: severity, Rule: policy.GetName(), Message: message, Origin: policy.Origin}
}

// mutator is one of Kyverno's mutating webhooks.
type mutator struct {
	engine *engine
	step   wire.Step
}

// Hook gives the webhook's place in the chain. Kyverno asks for reinvocation
// for ClusterPolicy and Policy only.
func (m mutator) Hook() admit.Hook {
	reinvoke := strings.HasPrefix(string(m.step), string(wire.MutateRules))
	return admit.Hook{Phase: admit.Webhook, Configuration: "kyverno-resource-mutating-webhook-cfg", Reinvoke: reinvoke}
}

// Mutate runs the webhook's policies, one after another.
func (m mutator) Mutate(ctx context.Context, req *admit.Request) admit.Mutation {
	response, err := m.engine.child.ask(ctx, m.step, req)
	if err != nil {
		return admit.Mutation{} // Validate reports the failure.
	}
	out := admit.Mutation{Outcome: m.engine.outcome(req, response), Skipped: response.Skipped}
	if len(response.Unordered) > 0 {
		out.Unordered = "Kyverno's policies " + m.engine.names(response.Unordered)
	}
	if response.Object == nil {
		return out
	}
	if err := kjson.Unmarshal(response.Object, &out.Object); err != nil {
		m.engine.child.fail(errUnreadable)
		return admit.Mutation{}
	}
	for _, i := range response.ChangedBy {
		policy := m.engine.policies[i]
		out.Rule = cmp.Or(out.Rule, result.RuleRef{Stage: result.StageKyverno, Name: policy.GetName(), Origin: policy.Origin})
	}
	out.By = "Kyverno " + m.engine.names(response.ChangedBy)
	return out
}

func (e *engine) names(positions []int) string {
	var names []string
	for _, i := range positions {
		names = append(names, e.policies[i].GetName())
	}
	return strings.Join(names, ", ")
}
