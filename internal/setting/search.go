package setting

import (
	"context"
	"fmt"
	"slices"
)

// search looks for one option for each change such that all work together.
type search struct {
	*Finder
	v       *values
	changes []*wantPart
	// failed holds the wants that are given up.
	failed map[int]*failure
}

// failure is why an option did not work.
type failure struct {
	reason string
	shared []Want
	// err is the schema's objection to edits that work without it.
	err   error
	edits []ValueEdit
}

// run tries the cheap surveys first, and the deeper one only for what they leave.
func (s *search) run(ctx context.Context) error {
	if len(s.changes) == 0 {
		return nil
	}
	places, topics := subjects(s.changes)
	if err := s.surveyFirst(ctx, s.v, places, topics, nil); err != nil {
		return err
	}
	s.reset()
	if s.mayShare() {
		if err := s.surveyHidden(ctx, s.v, topics); err != nil {
			return err
		}
		s.reset()
	}
	if _, err := s.deepen(ctx); err != nil {
		return err
	}
	for {
		if err := s.settle(ctx); err != nil {
			return err
		}
		if learned, err := s.deepen(ctx); err != nil || !learned {
			return err
		}
	}
}

func subjects(changes []*wantPart) (places []location, topics []topic) {
	for _, c := range changes {
		places, topics = append(places, c.location), append(topics, topicsOf(c.location, c.value)...)
	}
	return places, topics
}

// deepen surveys further for the changes that have no option left, and starts
// over if that gives one of them a new way.
func (s *search) deepen(ctx context.Context) (bool, error) {
	stuck := slices.DeleteFunc(slices.Clone(s.changes), func(c *wantPart) bool { return len(c.options) > 0 })
	if len(stuck) == 0 {
		return false, nil
	}
	count := func() (n int) {
		goal := s.goal(s.changes)
		for _, c := range stuck {
			n += len(s.options(s.v, c, goal))
		}
		return n
	}
	before := count()
	places, topics := subjects(stuck)
	if err := s.surveyDeeper(ctx, s.v, places, topics); err != nil {
		return false, err
	}
	if count() == before {
		return false, nil
	}
	s.reset()
	return true, nil
}

// mayShare reports whether a value that is not known yet might do: one for
// several changes that are alike, the fallback that a removal must edit, or a
// documented one that an obscure one hides.
func (s *search) mayShare() bool {
	seen := map[string]*link{}
	for _, c := range s.changes {
		if len(c.options) == 0 {
			continue
		}
		first := c.options[0]
		if text, _ := c.value.(string); isImage(c.path, text) {
			return true // a global registry comes first
		}
		key := fmt.Sprint(first.rest, c.value)
		if other := seen[key]; first.restates || first.obscurity > 0 || other != nil && other != first.link {
			return true
		}
		seen[key] = first.link
	}
	return false
}

func (s *search) reset() {
	clear(s.failed)
	goal := s.goal(s.changes)
	for _, c := range s.changes {
		c.options, c.failure = s.options(s.v, c, goal), nil
	}
}

// live gives up the wants that have a change without options, and lists the
// changes of the others.
func (s *search) live() []*wantPart {
	for _, c := range s.changes {
		if len(c.options) == 0 && s.failed[c.want] == nil {
			s.failed[c.want] = c.failure
			if c.failure == nil {
				s.failed[c.want] = &failure{reason: fmt.Sprintf("no value of the chart controls %s of %s", c.path, s.objects[c.object].Ref())}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.changes), func(c *wantPart) bool { return s.failed[c.want] != nil })
}

// settle moves changes on to their next options until a render confirms all.
func (s *search) settle(ctx context.Context) error {
	for live := s.live(); len(live) > 0; live = s.live() {
		faults := s.clashes(live)
		if len(faults) == 0 {
			faults = s.blame(ctx, live, live)
		}
		if err := ctx.Err(); err != nil || len(faults) == 0 {
			return err
		}
		for c, why := range faults {
			c.options = c.options[1:]
			// Keep the failure that the caller can do most about.
			if c.failure == nil || c.failure.shared == nil && c.failure.err == nil && (why.shared != nil || why.err != nil) {
				c.failure = why
			}
		}
		s.widenWhole(faults)
	}
	return nil
}

// widenWhole makes the failure of each change of a want tell what all of them
// share, since a want is met whole.
func (s *search) widenWhole(faults map[*wantPart]*failure) {
	byWant := map[int][]Want{}
	for _, c := range s.changes {
		if why := faults[c]; why != nil {
			for _, w := range why.shared {
				if !slices.ContainsFunc(byWant[c.want], func(o Want) bool { return o.Object == w.Object && slices.Equal(o.Path, w.Path) }) {
					byWant[c.want] = append(byWant[c.want], w)
				}
			}
		}
	}
	for c, why := range faults {
		if why.shared != nil {
			why.shared = byWant[c.want]
		}
	}
}

func (s *search) edits(changes []*wantPart) []ValueEdit {
	var writes []write
	goal := s.goal(changes)
	for _, c := range changes {
		writes = append(writes, s.writes(s.v, c, c.options[0], goal)...)
	}
	return s.v.edits(writes)
}
