package setting

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Want is a change to one of the release's objects. The path need not exist yet.
type Want struct {
	Object *manifest.Object
	Path   fieldpath.Path
	// Value is anything that can be encoded as JSON. It replaces what is there.
	Value  any
	Delete bool
}

// Plan is how to get wants through the chart's values. Its maps are keyed by the
// index of a want. A want is met whole or not at all.
type Plan struct {
	Edits []ValueEdit
	// At is where a met want sits in the values, even inside a restated list.
	At map[int]fieldpath.Path
	// Unmet gives the reason for each want that the edits do not meet.
	Unmet map[int]string
	// Shared is for an unmet want whose value controls the same field elsewhere
	// too. It holds the further changes that would follow; wanted as well, in
	// place of any want at the same place, they let it be met.
	Shared map[int][]Want
	// Refused is for an unmet want that only the chart's schema stands against.
	Refused map[int]Refusal
}

// Refusal is edits that work when the chart's schema is skipped.
type Refusal struct {
	Err   *helm.SchemaError
	Edits []ValueEdit
}

// Plan finds the smallest edits to the user's values that make the wants true
// and change nothing else, and confirms them by a render. Asking for many wants
// at once costs about as much as asking for one.
func (f *Finder) Plan(ctx context.Context, wants []Want) (Plan, error) {
	v, err := f.values()
	if err != nil {
		return Plan{}, fmt.Errorf("read the chart's values: %w", err)
	}
	plan := Plan{At: map[int]fieldpath.Path{}, Unmet: map[int]string{}, Shared: map[int][]Want{}, Refused: map[int]Refusal{}}
	s := &search{Finder: f, v: v, failed: map[int]*failure{}}
	for i, w := range wants {
		changes, err := f.changesOf(i, w)
		if err != nil {
			plan.Unmet[i] = err.Error()
		}
		s.changes = append(s.changes, changes...)
	}
	if err := s.run(ctx); err != nil {
		return Plan{}, err
	}
	for _, i := range slices.Sorted(maps.Keys(s.failed)) {
		why := s.failed[i]
		plan.Unmet[i] = why.reason
		if len(why.shared) > 0 {
			plan.Shared[i] = why.shared
		}
		if refused, ok := errors.AsType[*helm.SchemaError](why.err); ok {
			plan.Refused[i] = Refusal{Err: refused, Edits: why.edits}
		}
	}
	live := s.live()
	plan.Edits = s.edits(live)
	for _, c := range live {
		target := c.options[0].target()
		// The change may be a part of the want.
		if below := len(c.path) - len(wants[c.want].Path); below <= len(c.options[0].rest) {
			target = target[:len(target)-below]
		}
		if known, ok := plan.At[c.want]; ok {
			target = commonPath(known, target)
		}
		plan.At[c.want] = target
	}
	return plan, nil
}

// commonPath is what two paths start with, or the first when they share nothing.
func commonPath(a, b fieldpath.Path) fieldpath.Path {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	if n == 0 {
		return a
	}
	return a[:n]
}
