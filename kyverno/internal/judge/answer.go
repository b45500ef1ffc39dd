package judge

import (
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

func (c *cluster) answer(request wire.Request) wire.Response {
	response := wire.Response{ID: request.ID}
	r, err := c.newReview(request)
	byKyverno := yes
	if err == nil {
		byKyverno = c.sees(r)
	}
	for _, p := range c.steps[request.Step] {
		seen := byKyverno.or(known(p.native))
		if seen == no || p.namespace != "" && p.namespace != request.Namespace.Name {
			continue
		}
		var out outcome
		if err != nil {
			out = p.unevaluated(reason("could not be evaluated: " + err.Error()))
		} else {
			out = c.runWithinLimit(p, r)
		}
		if seen != yes {
			out = p.inDoubt(out, seen.doubt)
		}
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
	}
	slices.Sort(response.Assumptions)
	response.Assumptions = slices.Compact(response.Assumptions)
	return response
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
