package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

// conflicts finds the pairs of rules that stand between the best attempt and a
// pod that fits.
func (s *search) conflicts(ctx context.Context, start, best *attempt) []result.Finding {
	var found []result.Finding
	add := func(f result.Finding, message string) {
		if !slices.ContainsFunc(found, func(other result.Finding) bool { return strings.HasSuffix(other.Message, message) }) {
			found = append(found, result.Finding{
				Stage: result.StageConflict, Severity: result.Error, Rule: f.Rule, Origin: f.Origin, Cluster: s.pod.Result.Cluster,
				Message: fmt.Sprintf("in namespace %s, %s", s.pod.Result.Namespace, message),
				Hint:    "no change to a pod satisfies both; one of the two rules must change",
			})
		}
	}
	if s.fewest(func(a *attempt) bool { return a.left.ByPolicies() > 0 }) != nil {
		complete := s.complete(start, start)
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			s.requiredAndForbidden(ctx, complete, name, best, add)
		}
	}
	if len(found) == 0 {
		s.crossedBounds(best, add)
	}
	return found
}

// requiredAndForbidden looks for a policy that refuses a limit however small,
// and a rule that demands it or puts it back.
func (s *search) requiredAndForbidden(ctx context.Context, complete Change, name corev1.ResourceName, best *attempt, add func(result.Finding, string)) {
	key := size.Limit(name)
	with := s.probe(ctx, complete, false)
	without := s.probe(ctx, complete.dropping(name).each(func(c *Container) { c.Amounts[key] = Amount{Remove: true} }), true)
	for _, ban := range with.findings {
		banner := tally.RuleOf(ban)
		if !banner.IsPolicy() || with.left.By(banner) <= without.left.By(banner) ||
			s.probe(ctx, complete.tiny(name, func(*Container) bool { return true }), false).left.By(banner) <= without.left.By(banner) {
			continue
		}
		for _, f := range without.findings {
			if r := tally.RuleOf(f); without.left.By(r) > with.left.By(r) && best.left.By(r)+best.left.By(banner) > 0 {
				add(ban, fmt.Sprintf("%s requires %s, and %s forbids it", r, key, banner))
			}
		}
		defaulted := s.probe(ctx, complete.dropping(name), false)
		for _, c := range defaulted.change.Containers {
			by := changedBy(defaulted.pod.Result.Changes, &c, key)
			if by != "" && defaulted.left.By(banner) > without.left.By(banner) && best.left.By(banner) > 0 {
				add(ban, fmt.Sprintf("%s sets %s, and %s forbids it", by, key, banner))
			}
		}
	}
}

// crossedBounds looks for a rule that refuses the very bound of another.
func (s *search) crossedBounds(best *attempt, add func(result.Finding, string)) {
	for _, a := range s.attempts {
		f, worse := best.left.FirstNew(a.findings)
		other := tally.RuleOf(f)
		if !worse || f.Severity != result.Error || !other.IsPolicy() && other.Stage != result.StageLimitRange {
			continue
		}
		for _, c := range a.change.Containers {
			for _, key := range size.Keys(c.Amounts) {
				amount := c.Amounts[key]
				if r := amount.bound; r != other && best.left.By(r) > 0 && a.left.By(r) == 0 && strings.Contains(strings.ToLower(f.Message+s.read(other).own), string(key.Resource)) {
					add(f, fmt.Sprintf("%s needs %s of %s, which %s refuses", r, key, size.Spell(amount.Value), other))
					return
				}
			}
		}
	}
}

// obstacles says why each rule that could be satisfied is not.
func (s *search) obstacles(best *attempt) []string {
	var reasons []string
	for _, f := range best.findings {
		r := tally.RuleOf(f)
		passes := s.fewest(func(a *attempt) bool { return a.left.Answers(best.left, r) })
		if f.Severity != result.Error || passes == nil {
			continue
		}
		if instead, worse := s.before.FirstNew(passes.findings); worse {
			reason := fmt.Sprintf("what %s asks for would bring a new finding: %s", r, instead.Message)
			if !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	return reasons
}
