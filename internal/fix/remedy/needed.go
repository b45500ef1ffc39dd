package remedy

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

// needed takes back the edits without which the pod fares no worse, a group at a
// time and in their order. One that stays and has no source gets the rule that
// requires it.
func (s *Search) needed(ctx context.Context, at *Attempt, edits []edit.Edit, together func(a, b edit.Edit) bool) []edit.Edit {
	best := s.Try(ctx, at, edits...)
	for _, first := range slices.Clone(edits) {
		fewer := slices.DeleteFunc(slices.Clone(edits), func(e edit.Edit) bool { return together(first, e) })
		a := s.Try(ctx, at, fewer...)
		f, worse := best.Left.FirstNew(a.Findings)
		if !worse {
			edits, best = fewer, a
		} else if i := slices.IndexFunc(edits, first.SameField); edits[i].Source == "" {
			edits[i].Source = "required by " + tally.RuleOf(f).String()
		}
	}
	return edits
}

// samePath groups the edits to one field of all containers.
func samePath(a, b edit.Edit) bool { return slices.Equal(a.Path, b.Path) }

// byPolicy leaves out the findings of all but policies.
func byPolicy(findings []result.Finding) []result.Finding {
	return slices.DeleteFunc(findings, func(f result.Finding) bool { return !f.Stage.IsPolicy() })
}
