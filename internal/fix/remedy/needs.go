package remedy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/admit/podsecurity"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// refusesNeeds reports whether a rule refuses something that the pod plainly
// needs, such as a host path or a privilege. No edit takes that away, and the rest
// is not worth tightening in a pod that must be exempted anyway.
func (s *Search) refusesNeeds(ctx context.Context, at *Attempt) bool {
	needs := needsOf(at.Pod)
	// without is the pod at its best, had it not some of the needs.
	without := func(needs []edit.Edit) *Attempt {
		less := s.Try(ctx, at, needs...)
		return s.Try(ctx, less, tightening(less.Pod)...)
	}
	ideal := without(needs)
	var refused []edit.Edit
	var rules []result.Finding
	for i, need := range needs {
		with := without(slices.Delete(slices.Clone(needs), i, i+1))
		worse := slices.DeleteFunc(slices.Clone(with.Findings), func(f result.Finding) bool {
			return !IsAboutSecurity(f) || with.Left.By(tally.RuleOf(f)) <= ideal.Left.By(tally.RuleOf(f))
		})
		if len(worse) > 0 {
			refused, rules = append(refused, need), append(rules, worse...)
		}
	}
	if len(refused) > 0 {
		s.explainNeeds(at, refused, rules)
	}
	return len(refused) > 0
}

// needsOf lists, as removals, all that a pod asks for beyond the restricted level.
// An Unconfined profile is no need, since the runtime's default is often enough.
func needsOf(pod *check.Pod) (needs []edit.Edit) {
	for _, v := range podsecurity.Forbidden(podsecurity.Restricted, pod.Admitted.Object.Object) {
		path, _ := fieldpath.Parse(v.Field) // it was printed from one
		if v.Actual == unconfined && path[len(path)-1].Key == "type" {
			continue
		}
		if path[len(path)-1].Key != "runAsNonRoot" || slices.ContainsFunc(contextsOf(pod, v.Container), securityContext.asksForRoot) {
			need := edit.Edit{Container: v.Container, Path: path, Remove: true}
			need.Old = need.Get(pod.Admitted.Object.Object)
			needs = append(needs, need)
		}
	}
	return needs
}

func (s *Search) explainNeeds(at *Attempt, needs []edit.Edit, refusals []result.Finding) {
	var fields, rules, exemptions, ways []string
	for _, need := range needs {
		text := need.Name()
		if result.TypeOf(need.Old) != result.TypeObject {
			text += ": " + quantity.Text(need.Old)
		}
		if need.Container != "" {
			text += " in container " + need.Container
		}
		if by := at.Pod.Admitted.AddedBy[need.Container]; by != "" {
			text += " (added by " + by + ")"
		}
		fields = append(fields, text)
	}
	for _, f := range refusals {
		if rules = append(rules, tally.RuleOf(f).String()); f.Stage.IsPolicy() {
			exemptions = append(exemptions, tally.RuleOf(f).String())
			continue
		}
		level := podsecurity.Baseline
		if len(podsecurity.Forbidden(level, at.Pod.Admitted.Object.Object)) > 0 {
			level = podsecurity.Privileged
		}
		ways = []string{fmt.Sprintf("run it in a namespace whose Pod Security level is %s", level)}
	}
	if len(exemptions) > 0 {
		ways = append(ways, "have it exempted from "+strings.Join(result.Distinct(exemptions), " and "))
	}
	s.Obstacles = append(s.Obstacles, Obstacle{
		Reason: fmt.Sprintf("podtailor does not remove settings that the pod may need, and these are forbidden by %s: %s", strings.Join(result.Distinct(rules), " and "), strings.Join(fields, ", ")),
		WayOut: strings.Join(ways, ", and "), Needs: needs,
	})
}
