package judge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

// timeLimit is how long one policy may take over one object. It is the timeout
// of Kyverno's webhooks.
const timeLimit = 10 * time.Second

// outcome is what one policy says about one object.
type outcome struct {
	findings    []wire.Finding
	assumptions []string
	// object is nil unless the policy changed it.
	object *unstructured.Unstructured
	// skipped says that the API server does not call the policy's webhook.
	skipped bool
	// lostObject says that a mutation failed open and left Kyverno an empty object,
	// which the webhook's later policies cannot change.
	lostObject bool
}

func (o *outcome) report(severity wire.Severity, message string) {
	o.findings = append(o.findings, wire.Finding{Severity: severity, Message: message})
}

func (o *outcome) undecided(subject string, why reason) {
	f := wire.Finding{Severity: wire.Undecided, Message: subject + " "}
	if f.UnknownNamespace = why == unknownNamespace; !f.UnknownNamespace {
		f.Message += string(why)
	}
	o.findings = append(o.findings, f)
}

// violation reports an object that breaks a rule, given whether the rule
// applies to it and whether it is enforced.
func (o *outcome) violation(subject, message string, applies, enforced truth) {
	switch blocks := applies.and(enforced); {
	case blocks == yes:
		o.report(wire.Error, message)
	case blocks != no:
		o.undecided(subject, blocks.doubt)
	case applies == yes:
		o.report(wire.Warning, message)
	}
}

// answer also finds out whether the order of a webhook's mutations matters, since
// Kyverno takes them from a map.
func (c *cluster) answer(request wire.Request) wire.Response {
	policies := slices.DeleteFunc(slices.Clone(c.steps[request.Step]), func(p *policy) bool {
		return p.namespace != "" && p.namespace != request.Namespace.Name
	})
	if request.Step == wire.Validate || len(policies) == 1 {
		return c.runAll(policies, request)
	}
	if request.Reversed {
		return c.runAll(reversed(policies), request)
	}
	response := c.runAll(policies, request)
	if response.Object == nil && response.Findings == nil {
		return response
	}
	if other := c.runAll(reversed(policies), request); !bytes.Equal(other.Object, response.Object) {
		for _, p := range policies {
			if slices.Contains(response.ChangedBy, p.index) || slices.Contains(other.ChangedBy, p.index) ||
				slices.ContainsFunc(other.Findings, func(f wire.Finding) bool { return f.Policy == p.index }) {
				response.Unordered = append(response.Unordered, p.index)
			}
		}
	}
	if len(response.Unordered) == 1 { // It writes the time, or a random value.
		response.Unordered = nil
	}
	return response
}

// reversed keeps the cluster-wide policies first.
func reversed(policies []*policy) []*policy {
	policies = slices.Clone(policies)
	slices.Reverse(policies)
	slices.SortStableFunc(policies, func(a, b *policy) int { return cmp.Compare(a.namespace, b.namespace) })
	return policies
}

func (c *cluster) runAll(policies []*policy, request wire.Request) wire.Response {
	response := wire.Response{ID: request.ID, Skipped: true}
	r, err := c.newReview(request)
	var way route
	if err == nil {
		way = route{selected: c.selected(r), conditions: c.conditions.hold(r), filtered: c.filters(r)}
	}
	for _, p := range policies {
		var out outcome
		if err != nil {
			out = p.unevaluated(reason("could not be evaluated: " + err.Error()))
		} else {
			out = c.deliver(p, r, way)
		}
		response.Skipped = response.Skipped && out.skipped
		for _, f := range out.findings {
			if f.Policy = p.index; !slices.Contains(response.Findings, f) {
				response.Findings = append(response.Findings, f)
			}
		}
		response.Assumptions = append(response.Assumptions, out.assumptions...)
		if out.object != nil {
			err = r.replace(out.object)
			response.Object, response.ChangedBy = r.request.Object.Raw, append(response.ChangedBy, p.index)
		}
		if out.lostObject {
			break
		}
	}
	slices.Sort(response.Assumptions)
	response.Assumptions = slices.Compact(response.Assumptions)
	return response
}

// route is what Kyverno's ConfigMap does with a request, as it arrives at a step.
type route struct {
	selected, conditions truth
	filtered             bool
}

// deliver takes a request from the API server to a policy, if it gets that far.
func (c *cluster) deliver(p *policy, r *review, way route) outcome {
	called := way.selected
	if p.shared {
		called = called.and(way.conditions)
	}
	if called = called.or(known(p.native)); called == no {
		return outcome{skipped: true}
	}
	var out outcome
	if message, refuses := p.gate.refusal(r); refuses != no {
		out.violation("policy "+p.name, message, called.and(refuses), yes)
		return out
	}
	if way.filtered && !p.native {
		return out
	}
	if out = c.runWithinLimit(p, r); called != yes {
		return p.inDoubt(out, called.doubt)
	}
	return out
}

// runWithinLimit leaves a slow policy behind, as JMESPath cannot be interrupted.
func (c *cluster) runWithinLimit(p *policy, r *review) outcome {
	if !p.tooSlow.Load() {
		ctx, cancel := context.WithTimeout(context.Background(), c.limit)
		defer cancel()
		done, own := make(chan outcome, 1), *r
		go func() {
			defer func() {
				if fault := recover(); fault != nil {
					own.rules = nil
					done <- p.unevaluated(reason(fmt.Sprintf("made Kyverno's engine fail: %v", fault)))
				}
			}()
			done <- p.run(ctx, &own)
		}()
		select {
		case out := <-done:
			if ctx.Err() == nil {
				r.rules = own.rules
				return out
			}
		case <-ctx.Done():
		}
		p.tooSlow.Store(true)
		r.rules = nil
	}
	return p.unevaluated(reason(fmt.Sprintf("ran for more than %s and was stopped", c.limit)))
}

func (p *policy) unevaluated(why reason) outcome {
	var out outcome
	if p.binding {
		out.undecided("policy "+p.name, why)
	}
	return out
}

// inDoubt is the outcome of a policy that the request may never reach.
func (p *policy) inDoubt(out outcome, why reason) outcome {
	if out.object != nil || slices.ContainsFunc(out.findings, func(f wire.Finding) bool { return f.Severity != wire.Warning }) {
		return p.unevaluated(why)
	}
	return outcome{}
}
