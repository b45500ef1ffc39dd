package remedy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

// withoutEscapes leaves out each wanted label or annotation that would change
// which pods a workload selects, or take the pod out of a rule's reach.
func (s *Search) withoutEscapes(ctx context.Context, at *Attempt, edits []edit.Edit) []edit.Edit {
	selector, _ := fieldpath.Keys("spec", "selector").Get(s.Pod.Owner.Object)
	return slices.DeleteFunc(edits, func(e edit.Edit) bool {
		if e.Container != "" || e.Path[0].Key != "metadata" {
			return false
		}
		key := e.Path[2].Key
		if e.Path[1].Key == "labels" && slices.Contains(admit.TermsIn(selector).Strings(), key) {
			s.Obstacles = append(s.Obstacles, Obstacle{Reason: fmt.Sprintf("podtailor does not set the label %s, which the workload's selector names", key), WayOut: "take it out of the wanted profile"})
			return true
		}
		with := s.Try(ctx, at, e)
		for _, f := range at.Findings {
			if rule := tally.RuleOf(f); with.Left.By(rule) < at.Left.By(rule) && !s.asksFor(f, e.Path[1].Key, key) {
				s.Obstacles = append(s.Obstacles, Obstacle{
					Reason: fmt.Sprintf("podtailor does not set %s, which would exempt the pod from %s rather than satisfy it", e.Path, rule),
					WayOut: "take it out of the wanted profile, and set it yourself if the pod is meant to be exempt",
				})
				return true
			}
		}
		return false
	})
}

// asksFor reports whether a refusal is for want of a label or an annotation, rather
// than one that it excuses.
func (s *Search) asksFor(f result.Finding, field, key string) bool {
	if !f.Stage.IsPolicy() || !f.About(field) {
		return false
	}
	rule, message := s.Pod.RuleBehind(f), f.Violations[0].Detail
	about, asked := sets.New(f.Mentions...), (rule.Own.Names(key) || rule.Shared.Names(key)) && !rule.Match.Names(key)
	if strings.Contains(message, key) {
		about, asked = admit.FieldsIn(message).Intersection(about), true
	}
	return asked && len(about.Delete("labels", "annotations")) == 0
}
