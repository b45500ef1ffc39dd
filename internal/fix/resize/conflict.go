package resize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// conflicts finds the pairs of rules that stand between the best attempt and a
// pod that fits.
func (s *search) conflicts(ctx context.Context) []result.Finding {
	start, best := s.start, s.best
	var found []result.Finding
	add := func(f result.Finding, message string) {
		found = append(found, result.Finding{
			Stage: result.StageConflict, Severity: result.Error, Rule: f.Rule, Origin: f.Origin, Cluster: s.Pod.Result.Cluster,
			Message: fmt.Sprintf("in namespace %s, %s", s.Pod.Result.Namespace, message),
			Hint:    "no change to a pod satisfies both; one of the two rules must change",
		})
	}
	if s.fewest(func(a *attempt) bool { return len(a.policies()) > 0 }) != nil {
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
func (s *search) requiredAndForbidden(ctx context.Context, complete sizes, name corev1.ResourceName, best *attempt, add func(result.Finding, string)) {
	key := quantity.Limit(name)
	with := s.probe(ctx, complete)
	without := s.Force(ctx, s.base, complete.dropping(name).each(func(c *container) { c.amounts[key] = amount{remove: true} }).edits()...)
	for _, ban := range with.Findings {
		banner := tally.RuleOf(ban)
		if !ban.Stage.IsPolicy() || with.Left.By(banner) <= without.Left.By(banner) ||
			s.probe(ctx, complete.tiny(name, func(*container) bool { return true })).Left.By(banner) <= without.Left.By(banner) {
			continue
		}
		for _, f := range without.Findings {
			if r := tally.RuleOf(f); without.Left.By(r) > with.Left.By(r) && best.Left.By(r)+best.Left.By(banner) > 0 {
				add(ban, fmt.Sprintf("%s requires %s, and %s forbids it", r, key, banner))
			}
		}
		defaulted := s.probe(ctx, complete.dropping(name))
		for _, c := range defaulted.sizes {
			by := changedBy(defaulted.Pod.Result.Changes, &c, key)
			if by != "" && defaulted.Left.By(banner) > without.Left.By(banner) && best.Left.By(banner) > 0 {
				add(ban, fmt.Sprintf("%s sets %s, and %s forbids it", by, key, banner))
			}
		}
	}
}

// crossedBounds looks for a rule that refuses the very bound of another.
func (s *search) crossedBounds(best *attempt, add func(result.Finding, string)) {
	for _, a := range s.attempts {
		f, worse := best.Left.FirstNew(a.Findings)
		other := tally.RuleOf(f)
		if !worse || f.Severity != result.Error || !f.Stage.IsPolicy() && other.Stage != result.StageLimitRange {
			continue
		}
		for _, c := range a.sizes {
			for _, key := range quantity.Keys(c.amounts) {
				moved := c.amounts[key]
				if r := moved.bound; r != other && best.Left.By(r) > 0 && a.Left.By(r) == 0 && (said(f).Names(string(key.Resource)) || s.Pod.RuleBehind(f).Own.Names(string(key.Resource))) {
					add(f, fmt.Sprintf("%s needs %s of %s, which %s refuses", r, key, size.Spell(moved.Value), other))
					return
				}
			}
		}
	}
}

// explain says why each rule that could be satisfied is not.
func (s *search) explain() {
	for _, f := range s.best.Findings {
		r := tally.RuleOf(f)
		passes := s.fewest(func(a *attempt) bool {
			return a.Left.Count(func(e tally.Entry) bool { return e.Rule == r && s.best.Left[e] > 0 }) == 0
		})
		if f.Severity != result.Error || passes == nil {
			continue
		}
		if instead, worse := s.Before.FirstNew(passes.Findings); worse {
			s.Obstacles = append(s.Obstacles, remedy.Obstacle{Reason: fmt.Sprintf("what %s asks for would bring a new finding: %s", r, instead.Message)})
		}
	}
}

// changedBy names the last mutator that wrote one key of a container.
func changedBy(changes []result.Change, c *container, key quantity.Key) string {
	field := fieldpath.Path{}.Named(c.name).Join(key.Path()).String()
	for _, change := range slices.Backward(changes) {
		if slices.ContainsFunc(change.Fields, func(f string) bool { return strings.HasSuffix(f, field) }) {
			return change.By
		}
	}
	return ""
}
