package search

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/fix/size"
)

// minimise takes back whatever the attempt does not need: whole keys first,
// then containers, then single amounts. Limits go before requests, which a
// server would else default from them.
func (s *search) minimise(ctx context.Context, best *attempt) *attempt {
	takeBack := func(which func(c *Container, key size.Key) bool) {
		less := best.change.without(func(c *Container, key size.Key) bool {
			a, limit := c.Amounts[key], size.Limit(key.Resource)
			other, limitChanges := c.Amounts[limit]
			limitStays := limitChanges && (other.needed || other.wanted || !which(c, limit))
			return which(c, key) && !a.needed && (!a.follows || !limitStays)
		})
		if a := s.probe(ctx, less, false); a.left.Within(best.left) {
			best = a
		}
	}
	keys := keysIn(best.change)
	for _, key := range keys {
		takeBack(func(_ *Container, k size.Key) bool { return k == key })
	}
	for _, container := range best.change.Containers {
		takeBack(func(c *Container, _ size.Key) bool { return c.Name == container.Name })
	}
	for _, container := range best.change.Containers {
		for _, key := range keys {
			takeBack(func(c *Container, k size.Key) bool { return c.Name == container.Name && k == key })
			if _, moved := container.Own[key]; moved && key.List == size.Limits {
				takeBack(func(c *Container, k size.Key) bool { return c.Name == container.Name && k.Resource == key.Resource })
			}
		}
	}
	return best
}

// without leaves out some amounts, but none that the user wants.
func (ch Change) without(which func(*Container, size.Key) bool) Change {
	return ch.each(func(c *Container) {
		for _, key := range slices.DeleteFunc(size.Keys(c.Amounts), func(key size.Key) bool { return c.Amounts[key].wanted || !which(c, key) }) {
			delete(c.Amounts, key)
		}
	})
}

// keysIn lists the keys that a change touches, limits first.
func keysIn(change Change) []size.Key {
	touched := map[size.Key]bool{}
	for _, c := range change.Containers {
		for key := range c.Amounts {
			touched[key] = true
		}
	}
	keys := size.Keys(touched)
	slices.Reverse(keys)
	return keys
}
