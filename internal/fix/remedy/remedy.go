// Package remedy finds the edits after which one pod fits. A Remedy reads the
// pod's violations and proposes edits, and Run keeps those that the real
// admission chain finds better. Nothing here knows where an edit is written.
package remedy

import (
	"context"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

// Remedy proposes edits to add to those of an attempt, or none. It may try as
// many as it likes first, and tells the search what stands in its way.
type Remedy func(ctx context.Context, s *Search, at *Attempt) []edit.Edit

// Answer is what the remedies found for one pod.
type Answer struct {
	Edits []edit.Edit
	// Expected is the pod with the edits.
	Expected *check.Pod
	// Selected says that a wanted profile selects the pod.
	Selected bool
	// Conflicts are pairs of rules that nothing satisfies.
	Conflicts []result.Finding
	// Obstacles say why the edits fall short, for the rules that are Addressed.
	Obstacles []Obstacle
	Addressed map[tally.Rule]bool
}

// Obstacle is one reason why a pod is not cured, and what the user can do about it.
type Obstacle struct {
	Container, Reason, WayOut string
	// Needs are what the pod would have to do without, as removals.
	Needs []edit.Edit
}

// obstruct notes what stands in the way of curing a finding.
func (s *Search) obstruct(f result.Finding, o Obstacle) {
	s.Obstacles, s.Addressed[tally.RuleOf(f)] = append(s.Obstacles, o), true
}

// Left is what stands against the pod with the edits.
func (a Answer) Left() tally.Tally { return tally.Of(a.Expected.Result.Findings) }

// Search is the state of one call of Run.
type Search struct {
	Pod *check.Pod
	// Before is what stands against the pod without any edit.
	Before tally.Tally
	Answer

	tried map[string]*check.Pod
	err   error
}

// Run asks each remedy in turn. It must end before the pod's checker runs again.
func Run(ctx context.Context, pod *check.Pod, remedies ...Remedy) (Answer, error) {
	s := &Search{Pod: pod, Answer: Answer{Expected: pod, Addressed: map[tally.Rule]bool{}}, tried: map[string]*check.Pod{}}
	if pod.Template() == nil {
		return s.Answer, nil
	}
	at := s.attempt(nil, pod)
	s.Before = at.Left
	for _, propose := range remedies {
		edits := propose(ctx, s, at)
		if len(edits) == 0 {
			continue
		}
		if next := s.Try(ctx, at, edits...); edits[0].Wanted || !at.Left.Within(next.Left) {
			at = next
		}
		// A later remedy may yet cure what is new, as a toleration does for a larger pod.
		if at.Left.Within(s.Before) {
			s.Edits, s.Expected = at.Edits, at.Pod
		}
	}
	if f, worse := s.Before.FirstNew(at.Findings); worse {
		s.Obstacles = append(s.Obstacles, Obstacle{Reason: "the change would bring a new finding: " + f.Message})
	}
	return s.Answer, s.err
}
