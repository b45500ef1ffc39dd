package remedy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Attempt is some edits, and what the admission chain says of the pod with them.
type Attempt struct {
	Edits []edit.Edit
	Pod   *check.Pod
	// Findings leave out the rules that the user ignores for this pod, and Left counts them.
	Findings []result.Finding
	Left     tally.Tally
}

// Try judges the pod with an attempt's edits and more, which replace any to the
// same field. After an error, every edit seems to do nothing.
func (s *Search) Try(ctx context.Context, at *Attempt, more ...edit.Edit) *Attempt {
	return s.try(ctx, at, more, false)
}

// Force is Try with edits that overrule admission, as nothing in a cluster can.
func (s *Search) Force(ctx context.Context, at *Attempt, more ...edit.Edit) *Attempt {
	return s.try(ctx, at, more, true)
}

// Trials counts the different pods that were judged so far.
func (s *Search) Trials() int { return len(s.tried) }

func (s *Search) try(ctx context.Context, at *Attempt, more []edit.Edit, forced bool) *Attempt {
	edits := append(slices.DeleteFunc(slices.Clone(at.Edits), func(e edit.Edit) bool { return slices.ContainsFunc(more, e.SameField) }), more...)
	id := fmt.Sprint(forced, edit.Fingerprint(edits))
	if s.tried[id] == nil && s.err == nil && len(edits) > 0 {
		s.tried[id], s.err = s.Pod.Try(ctx, s.trial(edits, forced))
	}
	a := s.attempt(edits, cmp.Or(s.tried[id], s.Pod))
	for entry, n := range s.Before {
		s.Addressed[entry.Rule] = s.Addressed[entry.Rule] || a.Left[entry] < n
	}
	return a
}

func (s *Search) attempt(edits []edit.Edit, pod *check.Pod) *Attempt {
	findings := slices.DeleteFunc(slices.Clone(pod.Result.Findings), func(f result.Finding) bool {
		return slices.ContainsFunc(s.Pod.Result.Findings, func(own result.Finding) bool { return own.Waived != "" && tally.RuleOf(own) == tally.RuleOf(f) })
	})
	for i, f := range findings {
		// A mirror is for every image of a release, so those of its tests move too.
		if f.OnlyInTests && f.Stage.IsPolicy() && slices.Equal(f.Mentions, []string{"image"}) {
			findings[i].Severity = result.Error
		}
	}
	return &Attempt{Edits: edits, Pod: pod, Findings: findings, Left: tally.Of(findings)}
}

// trial makes the edits in the template, and to injected containers as the last webhook.
func (s *Search) trial(edits []edit.Edit, forced bool) check.Trial {
	injected := slices.DeleteFunc(slices.Clone(edits), func(e edit.Edit) bool {
		_, inTemplate := e.In(s.Pod.Template())
		return inTemplate
	})
	late := injected
	if forced {
		late = edits
	}
	if len(injected) > 0 {
		late = slices.Concat(late, copiedRequests(s.Pod.Written(), injected))
	}
	return check.Trial{Template: edit.Apply(s.Pod.Template(), edits), Forced: forced, Late: func(pod map[string]any) map[string]any { return edit.Apply(pod, late) }}
}

// copiedRequests removes each request that the server copied from a limit which
// the edits change, so that it copies the new one.
func copiedRequests(written map[string]any, edits []edit.Edit) (removals []edit.Edit) {
	edited := edit.Apply(written, edits)
	for _, e := range edits {
		if key, ok := quantity.KeyAt(e.Path.String()); ok && e.Get(written) != nil {
			if request := (edit.Edit{Container: e.Container, Path: quantity.Request(key.Resource).Path(), Remove: true}); request.Get(edited) == nil {
				removals = append(removals, request)
			}
		}
	}
	return removals
}

// Refusals lists the errors about a field, such as resources.
func (a *Attempt) Refusals(field string) []result.Finding {
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f result.Finding) bool { return f.Severity != result.Error || !f.About(field) })
}
