package admit

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Server is the part of an API server that is no admission plugin. Each method
// returns the request with its object replaced, and goes on past faults by
// leaving the faulty fields out.
type Server interface {
	// Decode prunes and defaults content. Unknown fields are errors when strict,
	// else warnings.
	Decode(req Request, content map[string]any, strict bool) (Request, []result.Finding)
	// WithPod takes a pod as it is.
	WithPod(req Request, pod *corev1.Pod) Request
	// Create names, prepares and validates the object for storage.
	Create(ctx context.Context, req Request) (Request, []result.Finding)
}

// Chain is an API server's admission chain. It is safe for concurrent use.
type Chain struct {
	server     Server
	mutators   []Mutator
	validators []Validator
	rules      func() Rules
	// ignored names a mutator whose changes are dropped.
	ignored string
}

// NewChain orders the engines' mutators as the server does. Validators run in
// the order given.
func NewChain(server Server, engines ...Engine) *Chain {
	c := &Chain{server: server, rules: sync.OnceValue(func() Rules { return rulesOf(engines) })}
	for _, e := range engines {
		c.mutators = append(c.mutators, e.Mutators...)
		c.validators = append(c.validators, e.Validators...)
	}
	slices.SortStableFunc(c.mutators, func(a, b Mutator) int {
		x, y := a.Hook(), b.Hook()
		if x.Phase != Webhook || y.Phase != Webhook {
			return cmp.Compare(x.Phase, y.Phase)
		}
		return cmp.Compare(x.Configuration, y.Configuration)
	})
	return c
}

// With returns the chain with more mutators, each last in its place.
func (c *Chain) With(more ...Mutator) *Chain {
	longer := NewChain(c.server, Engine{Mutators: slices.Concat(c.mutators, more), Validators: c.validators})
	longer.rules = c.rules
	return longer
}

// Without returns the chain without the changes of one mutator, named as in a Mutation.
func (c *Chain) Without(by string) *Chain {
	shorter := *c
	shorter.ignored = by
	return &shorter
}

// Rules describes the policies of all engines.
func (c *Chain) Rules() Rules { return c.rules() }

// Admitted is an object at the end of the chain.
type Admitted struct {
	Request
	Outcome
	Changes []result.Change
	// AddedBy maps each container that admission added to who added it.
	AddedBy map[string]string
	// Added holds each such container as it was added, before any defaults.
	Added map[string]map[string]any
	// Received holds, for each who added one, the object as they found it.
	Received map[string]map[string]any
	// Approximate and Unknown gather those of the mutations.
	Approximate, Unknown []fieldpath.Path
	// unordered is that of the first mutation that has one.
	unordered string
}

// Admit takes content through the chain; req says where and by whom it is
// created. A server stops at the first refusal. Admit goes on and lists them
// all, in the server's order.
func (c *Chain) Admit(ctx context.Context, req Request, content map[string]any) *Admitted {
	a := c.admit(ctx, req, content)
	if a.unordered != "" {
		req.Reversed = true
		a.doubtOrder(c.admit(ctx, req, content))
	}
	return a
}

func (c *Chain) admit(ctx context.Context, req Request, content map[string]any) *Admitted {
	a := &Admitted{AddedBy: map[string]string{}, Added: map[string]map[string]any{}, Received: map[string]map[string]any{}}
	// An operator decodes its custom resource leniently and sends what it knew.
	a.Request, a.Findings = c.server.Decode(req, content, !req.Spawned && !req.DropsUnknownFields)

	c.mutate(ctx, a)

	var findings []result.Finding
	a.Request, findings = c.server.Create(ctx, a.Request)
	a.note(Outcome{Findings: findings})
	for _, v := range c.validators {
		a.note(v.Validate(ctx, &a.Request))
	}
	for i := range a.Findings {
		c.complete(&a.Findings[i], a.Object.Object)
	}
	return a
}

// mutate runs the mutators once and, if a policy or webhook changed the object,
// a second time: every in-tree one, and each other that asks for it and has not
// seen the latest change. There is never a third pass.
func (c *Chain) mutate(ctx context.Context, a *Admitted) {
	ran := make([]bool, len(c.mutators))
	lastChange := -1
	for i, m := range c.mutators {
		var changed bool
		if ran[i], changed = c.call(ctx, m, a); changed && m.Hook().Phase != InTree {
			lastChange = i
		}
	}
	if lastChange < 0 {
		return
	}
	for i, m := range c.mutators {
		hook := m.Hook()
		// A policy, unlike a webhook, runs again after its own change too.
		stale := i < lastChange || hook.Phase == Policy
		if hook.Phase == InTree || hook.Reinvoke && ran[i] && stale {
			if _, changed := c.call(ctx, m, a); changed {
				lastChange = len(c.mutators)
			}
		}
	}
}

// call runs one mutator.
func (c *Chain) call(ctx context.Context, m Mutator, a *Admitted) (ran, changed bool) {
	before := a.Request
	mutation := m.Mutate(ctx, &before)
	mutation.Findings = slices.Clone(mutation.Findings)
	for i, f := range mutation.Findings {
		mutation.Findings[i].FailedMutation = f.Severity == result.Error && f.Stage.IsPolicy()
	}
	a.note(mutation.Outcome)
	a.Approximate = append(a.Approximate, mutation.Approximate...)
	a.Unknown = append(a.Unknown, mutation.Unknown...)
	a.unordered = cmp.Or(a.unordered, mutation.Unordered)
	switch {
	case c.ignored != "" && mutation.By == c.ignored:
		return true, false
	case mutation.Pod != nil:
		a.Request = c.server.WithPod(before, mutation.Pod)
	case mutation.Object != nil:
		var findings []result.Finding
		a.Request, findings = c.server.Decode(before, mutation.Object, false)
		a.note(Outcome{Findings: findings})
	default:
		return !mutation.Skipped, false
	}
	if mutation.By == "" {
		return true, !reflect.DeepEqual(before.Object, a.Object)
	}
	return true, a.record(mutation, before.Object.Object, a.Object.Object)
}

// record notes what someone changed in the object, and reports whether they
// changed anything.
func (a *Admitted) record(m Mutation, before, after map[string]any) bool {
	changed := fieldpath.Changed(before, after)
	if len(changed) == 0 {
		return false
	}
	change := result.Change{By: m.By, Mutator: m.Rule}
	for _, path := range changed {
		change.Fields = append(change.Fields, path.String())
		if n := len(path); n > 2 && (path[n-2].Key == "containers" || path[n-2].Key == "initContainers") {
			a.AddedBy[path[n-1].Key], a.Received[m.By] = m.By, before
			added, _ := path.Get(m.Object)
			a.Added[path[n-1].Key], _ = added.(map[string]any)
		}
	}
	a.Changes = append(a.Changes, change)
	return true
}

// note adds what is new in an outcome, since the second pass repeats the first.
func (a *Admitted) note(o Outcome) {
	for _, f := range o.Findings {
		if !slices.ContainsFunc(a.Findings, f.Same) {
			a.Findings = append(a.Findings, f)
		}
	}
	a.Gaps = append(a.Gaps, o.Gaps...)
	for _, text := range o.Assumptions {
		if !slices.Contains(a.Assumptions, text) {
			a.Assumptions = append(a.Assumptions, text)
		}
	}
}
