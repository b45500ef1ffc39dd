// Package search finds the smallest change to one pod's resources and
// tolerations that the real admission chain accepts. It says nothing of where
// the change is written.
//
// Quotas and LimitRanges say what they need. Policies are black boxes: changes
// are tried against their engines, and what they do not need is taken back. It
// imports check, for trials, and size.
package search

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
)

// maxTrials bounds the guesses at one pod's policies.
const maxTrials = 400

// Options say what to reach, beyond a pod that fits.
type Options struct {
	Sizes   size.Stated
	Guesses size.Guesses
	// Want are profiles whose effect the change must have, except where the
	// Deployed ones have that effect already.
	Want, Deployed []*profile.Profile

	copyToken bool
}

// Answer is what the search found for one pod.
type Answer struct {
	Change Change
	// Expected is the pod with the change.
	Expected *check.Pod
	// Selected says that a wanted profile selects the pod.
	Selected bool
	// Conflicts are pairs of rules that nothing satisfies.
	Conflicts []result.Finding
	// Obstacles say why the change falls short.
	Obstacles []string

	// overflow is what a guess would ask of a quota that has less.
	overflow size.Set
}

// search is the state of one call of Pod.
type search struct {
	pod      *check.Pod
	ranges   []limitRange
	before   tally.Tally
	readings map[tally.Rule]reading
	// attempts are in the order tried.
	attempts []*attempt
	tried    map[string]*check.Pod
	err      error
}

// attempt is a change and what the chain says of it.
type attempt struct {
	change Change
	pod    *check.Pod
	// findings are those of the pod that count, and left their complaints.
	findings []result.Finding
	left     tally.Tally
	// slips says that it takes away a limit which is only bounded.
	slips bool
}

// withGuesses is one search, with the guesses as o has them.
func withGuesses(ctx context.Context, pod *check.Pod, o Options) (Answer, error) {
	answer := Answer{Expected: pod}
	broken := result.Has(pod.Result.Findings, result.Error)
	if !broken && len(o.Want) == 0 || pod.Template() == nil {
		return answer, nil
	}
	s := &search{pod: pod, readings: map[tally.Rule]reading{}, tried: map[string]*check.Pod{"": pod}}
	s.before = tally.Of(s.counting(pod.Result.Findings))
	if s.ranges, s.err = limitRangesOf(pod); s.err != nil {
		return answer, s.err
	}
	start := s.try(ctx, s.want(s.unchanged(o), o, &answer))
	best := s.tolerate(ctx, s.resize(ctx, start))
	if best.left.Open() > 0 {
		answer.overflow = s.overflow()
		answer.Conflicts = s.conflicts(ctx, start, best)
		if len(answer.Conflicts) == 0 {
			answer.Obstacles = append(answer.Obstacles, s.obstacles(best)...)
		}
	}
	if f, worse := s.before.FirstNew(best.findings); worse {
		answer.Obstacles = append(answer.Obstacles, "the change would bring a new finding: "+f.Message)
		return answer, s.err
	}
	answer.Change, answer.Expected = best.change, best.pod
	return answer, s.err
}

// try runs a change through the chain. After an error, every change seems to do nothing.
func (s *search) try(ctx context.Context, change Change) *attempt {
	a := s.probe(ctx, change, false)
	s.attempts = append(s.attempts, a)
	return a
}

// probe is try for a change that is only a question, and never the answer.
func (s *search) probe(ctx context.Context, change Change, forced bool) *attempt {
	id := change.fingerprint()
	if forced {
		id += "forced"
	}
	if s.tried[id] == nil && s.err == nil {
		s.tried[id], s.err = s.pod.Try(ctx, change.trial(s.pod.Template(), forced))
	}
	pod := s.tried[id]
	if pod == nil {
		pod = s.pod
	}
	findings := s.counting(pod.Result.Findings)
	return &attempt{change: change, pod: pod, findings: findings, left: tally.Of(findings)}
}

// counting leaves out the findings of rules that the user ignores for this pod.
func (s *search) counting(findings []result.Finding) []result.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool {
		return slices.ContainsFunc(s.pod.Result.Findings, func(own result.Finding) bool {
			return own.Waived != "" && own.Stage == f.Stage && own.Rule == f.Rule
		})
	})
}
