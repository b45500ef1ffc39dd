package resize

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// maxNumbers bounds what is read from one policy.
const maxNumbers = 12

// said is what a refusal says, in its author's words.
func said(f result.Finding) admit.Terms {
	var details []any
	for _, v := range f.Violations {
		details = append(details, v.Detail, v.Field)
	}
	return admit.TermsIn(details...)
}

// mentions reports whether a policy that refuses an attempt has a word in it, or
// else in the code that it shares with others.
func (s *search) mentions(a *attempt, word string, inShared bool) bool {
	return slices.ContainsFunc(a.policies(), func(f result.Finding) bool {
		rule := s.Pod.RuleBehind(f)
		return said(f).Names(word) || rule.Own.Names(word) || inShared && rule.Shared.Names(word)
	})
}

// largestFirst keeps the first few numbers, and sorts them.
func largestFirst(numbers []resource.Quantity) []resource.Quantity {
	return slices.SortedFunc(slices.Values(numbers[:min(len(numbers), maxNumbers)]), func(a, b resource.Quantity) int { return b.Cmp(a) })
}

// moves lists what might satisfy the rules that refuse an attempt, gentlest first.
func (s *search) moves(a *attempt) []move {
	var moves, stated []move
	for _, r := range s.ranges {
		if a.Left.By(r.rule) > 0 {
			moves = append(moves, r.fit)
		}
	}
	for _, f := range a.policies() {
		r, rule, message := tally.RuleOf(f), s.Pod.RuleBehind(f), said(f)
		// A message also quotes what the pod has.
		numbers := slices.Concat(largestFirst(rule.Own.Quantities(false)), largestFirst(slices.DeleteFunc(message.Quantities(false), a.holds)), largestFirst(rule.Shared.Quantities(true)))
		names := func(word string) bool { return message.Names(word) || rule.Own.Names(word) || rule.Shared.Names(word) }
		general := names("limits") && !names("cpu") && !names("memory")
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
			if general || names(string(name)) {
				moves = append(moves, movesBy(r, name, numbers)...)
				stated = append(stated, toStated(quantity.Request(name)), toStated(quantity.Limit(name)))
			}
		}
	}
	return append(moves, stated...)
}

func movesBy(r tally.Rule, name corev1.ResourceName, numbers []resource.Quantity) []move {
	const mostCores, leastBytes, widestRatio = 512, 1 << 20, 100
	var ratios, lowering, raising []move
	for _, q := range numbers {
		n := q.AsApproximateFloat64()
		if n > 1 && n <= widestRatio {
			ratios = append(ratios, withinRatio(name, q, r))
		}
		if name == corev1.ResourceCPU && n <= mostCores || name != corev1.ResourceCPU && n >= leastBytes {
			lowering = append(lowering, atMost(quantity.Request(name), q, r), atMost(quantity.Limit(name), q, r))
			raising = append(raising, atLeast(quantity.Request(name), q, r), atLeast(quantity.Limit(name), q, r))
		}
	}
	slices.Reverse(raising)
	return slices.Concat(ratios, []move{withinRatio(name, resource.MustParse("1"), r)}, raising, lowering)
}

func (a *attempt) holds(q resource.Quantity) bool {
	for _, c := range a.Pod.Result.Containers {
		for _, held := range size.Of(c.Resources) {
			if q.Equal(held) {
				return true
			}
		}
	}
	return false
}
