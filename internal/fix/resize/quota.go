package resize

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// withinQuotas searches with lower guesses if the pod alone would exceed a quota.
func (o Options) withinQuotas(ctx context.Context, outer *remedy.Search, at *remedy.Attempt) *search {
	first := o.search(ctx, outer, at)
	lowered := first
	fits := o.Guesses.Shrink(first.overflow(), func(g size.Guesses) size.Set {
		o.Guesses = g
		lowered = o.search(ctx, outer, at)
		return lowered.overflow()
	})
	if fits && lowered.open() < first.open() {
		return lowered
	}
	return first
}

// overflow is what the first attempt to exceed a quota with a guess asks of it.
func (s *search) overflow() size.Set {
	over := size.Set{}
	for _, a := range s.attempts {
		if len(over) > 0 || s.best.open() == 0 {
			break
		}
		for _, f := range a.Refusals("resources") {
			for _, v := range f.Violations {
				if key, _ := quantity.KeyAt(v.Field); v.Reason == result.OverQuota && (Guesses(a.Edits, key) || Guesses(a.Edits, quantity.Limit(key.Resource))) {
					over[key], _ = quantity.Parse(v.Actual) // the server has printed it
				}
			}
		}
	}
	return over
}

// Guesses reports whether some edits hold a guess for a key.
func Guesses(edits []edit.Edit, key quantity.Key) bool {
	return slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.Guess && slices.Equal(e.Path, key.Path()) })
}
