package search

import (
	"context"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Pod searches for one pod's change. It must end before the pod's checker runs again.
func Pod(ctx context.Context, pod *check.Pod, o Options) (Answer, error) {
	roomy, err := withinQuotas(ctx, pod, o)
	if err != nil || roomy.Left().Open() == 0 || !slices.ContainsFunc(pod.Result.Containers, func(c result.Container) bool { return size.Of(c.Resources).HasToken() }) {
		return roomy, err
	}
	// The rules may admit no limit above the request.
	o.copyToken = true
	tight, err := withinQuotas(ctx, pod, o)
	if err == nil && tight.Left().Open() < roomy.Left().Open() {
		return tight, nil
	}
	return roomy, err
}

// withinQuotas searches with lower guesses if the pod alone would exceed a quota.
func withinQuotas(ctx context.Context, pod *check.Pod, o Options) (Answer, error) {
	first, err := withGuesses(ctx, pod, o)
	lowered := first
	fits := o.Guesses.Shrink(first.overflow, func(g size.Guesses) size.Set {
		if o.Guesses = g; err == nil {
			lowered, err = withGuesses(ctx, pod, o)
		}
		return lowered.overflow
	})
	if fits && lowered.Left().Open() < first.Left().Open() {
		return lowered, err
	}
	return first, err
}

// Left is what stands against the pod with the change.
func (a Answer) Left() tally.Tally { return tally.Of(a.Expected.Result.Findings) }

// overflow is what the first attempt to exceed a quota with a guess asks of it.
func (s *search) overflow() size.Set {
	over := size.Set{}
	for _, a := range s.attempts {
		for _, f := range a.findings {
			_, requested, exceeds := strings.Cut(f.Message, ", requested: ")
			if !exceeds || f.Stage != result.StageQuota || f.Severity != result.Error {
				continue
			}
			requested, _, _ = strings.Cut(requested, ", used: ")
			for pair := range strings.SplitSeq(requested, ",") {
				name, amount, _ := strings.Cut(pair, "=")
				if key := size.InQuota(name); a.change.Guesses(key) || a.change.Guesses(size.Limit(key.Resource)) {
					over[key], _ = quantity.Parse(amount) // the server has printed it
				}
			}
		}
		if len(over) > 0 {
			break
		}
	}
	return over
}

// Guesses reports whether the change holds a guess for a key.
func (ch Change) Guesses(key size.Key) bool {
	return slices.ContainsFunc(ch.Containers, func(c Container) bool { return c.Amounts[key].Guess })
}
