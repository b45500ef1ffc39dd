package judge

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	engineutils "github.com/kyverno/kyverno/pkg/engine/utils"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// rulePolicy is the validating or the mutating rules of a ClusterPolicy or Policy.
type rulePolicy struct {
	cluster    *cluster
	policy     *policy
	conditions *conditions
	rules      []*rule
}

func (p *rulePolicy) validate(ctx context.Context, r *review) outcome {
	var out outcome
	reached := p.conditions.hold(r)
	for _, rule := range p.rules {
		e := p.prepare(r, rule, reached, &out)
		if e == nil || rule.outside == checksImages && !p.hasImageToVerify(r, rule) {
			continue
		}
		response := e.run(ctx, engineapi.Engine.Validate)
		if e.assumption != "" {
			out.assumptions = append(out.assumptions, e.assumption)
		}
		if e.doubt == unknownUser && e.passesWithoutPreconditions(ctx) {
			continue
		}
		enforced, spec := rule.enforced(r), rule.source.GetSpec()
		applied := false
		for _, result := range response.PolicyResponse.Rules {
			out.noteExceptions(result)
			message := result.Name() + ": " + mask.Restore(e.inOrder(result.Message()))
			switch status := result.Status(); {
			case e.doubt != "":
			case status == engineapi.RuleStatusFail && rule.outside != "":
				e.doubt = rule.outside
			case status == engineapi.RuleStatusFail:
				out.violation(rule.subject(), message, e.applies, enforced)
			case status == engineapi.RuleStatusError:
				// A policy with a webhook of its own fails closed even where it only audits.
				blocks := enforced.or(known(p.conditions != nil)).and(known(spec.GetFailurePolicy(ctx) == kyvernov1.Fail))
				out.violation(rule.subject(), message, e.applies, blocks)
			case status == engineapi.RuleStatusWarn:
				out.violation(rule.subject(), message, e.applies, no)
			}
			applied = applied || result.HasStatus(engineapi.RuleStatusPass, engineapi.RuleStatusFail)
		}
		if e.doubt != "" && enforced != no {
			e.reportDoubt(&out)
		}
		if reached = e.afterwards(reached, applied); reached == no {
			break
		}
	}
	return out
}

func (p *rulePolicy) mutate(ctx context.Context, r *review) outcome {
	before := r.object
	reached := p.conditions.hold(r)
	out := outcome{skipped: reached == no}
	for _, rule := range p.rules {
		e := p.prepare(r, rule, reached, &out)
		if e == nil {
			continue
		}
		response := e.run(ctx, engineapi.Engine.Mutate)
		for _, result := range response.PolicyResponse.Rules {
			out.noteExceptions(result)
		}
		changed := response.PatchedResource.Object != nil && !reflect.DeepEqual(response.PatchedResource.Object, r.object.Object)
		switch {
		case e.doubt != "":
			e.reportDoubt(&out)
		case !response.IsSuccessful():
			// Kyverno drops the whole policy's changes, even where it lets the object in.
			blocks := response.IsError() && rule.source.GetSpec().GetFailurePolicy(ctx) == kyvernov1.Fail || response.HasEnforcedFailure()
			message := strings.Join(response.GetFailedRulesWithErrors(), " ")
			if blocks {
				message = fmt.Sprintf("failed to apply policy %s rules [%s]", rule.source.GetName(), message)
			}
			out.violation(rule.subject(), message, e.applies, known(blocks))
			if e.applies == yes {
				out.lostObject = !blocks && response.PatchedResource.Object == nil
				return out
			}
		case changed && e.applies != yes:
			out.undecided(rule.subject(), e.applies.doubt)
		case changed:
			r.object = &response.PatchedResource
		}
		if reached = e.afterwards(reached, len(response.GetSuccessRules()) > 0); reached == no {
			break
		}
	}
	if !reflect.DeepEqual(before.Object, r.object.Object) {
		out.object = r.object
	}
	return out
}

// prepare returns nil for a rule that does not match.
func (p *rulePolicy) prepare(r *review, rule *rule, reached truth, out *outcome) *evaluation {
	m := &matcher{review: r}
	e := &evaluation{cluster: p.cluster, review: r, rule: rule, applies: reached.and(m.rule(only(rule.source)))}
	if e.applies != no {
		e.selectExceptions(m)
	}
	if m.usedRoles && r.request.Kind.Kind == "Pod" {
		out.assumptions = append(out.assumptions, r.request.UserInfo.Username+" holds only the roles that the given bindings grant it")
	}
	if e.applies == no {
		return nil
	}
	if r.rules == nil {
		var err error
		if r.rules, err = p.cluster.newRuleContext(r); err != nil {
			// The webhook refuses, as for an image that is no valid reference.
			enforced := known(p.policy.step != wire.Validate).or(rule.enforced(r))
			out.violation(rule.subject(), "failed to create policy context: "+err.Error(), e.applies, enforced)
			return nil
		}
	}
	return e
}

func (p *rulePolicy) hasImageToVerify(r *review, rule *rule) bool {
	source := only(rule.source)
	images, _, err := engineutils.ExtractMatchingImages(*r.object, r.rules.policy.JSONContext(), *source, p.cluster.config)
	for _, image := range images {
		for _, verification := range source.VerifyImages {
			v := verification.Convert()
			if engineutils.ImageMatches(image.String(), v.ImageReferences) && !engineutils.ImageMatches(image.String(), v.SkipImageReferences) {
				return true
			}
		}
	}
	return err != nil
}

func (o *outcome) noteExceptions(result engineapi.RuleResponse) {
	for _, exception := range result.Exceptions() {
		o.assumptions = append(o.assumptions, fmt.Sprintf("Kyverno is set to honour PolicyException %s/%s", exception.GetNamespace(), exception.GetName()))
	}
}
