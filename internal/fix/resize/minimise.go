package resize

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/quantity"
)

// minimise takes back whatever the attempt does not need: whole keys first,
// then containers, then single amounts. Limits go before requests, which a
// server would else default from them.
func (s *search) minimise(ctx context.Context, best *attempt) *attempt {
	takeBack := func(which func(c *container, key quantity.Key) bool) {
		less := best.sizes.without(func(c *container, key quantity.Key) bool {
			a, limit := c.amounts[key], quantity.Limit(key.Resource)
			other, limitChanges := c.amounts[limit]
			limitStays := limitChanges && (other.needed || other.wanted || !which(c, limit))
			return which(c, key) && !a.needed && (!a.follows || !limitStays)
		})
		if a := s.probe(ctx, less); a.Left.Within(best.Left) {
			best = a
		}
	}
	keys := keysIn(best.sizes)
	for _, key := range keys {
		takeBack(func(_ *container, k quantity.Key) bool { return k == key })
	}
	for _, one := range best.sizes {
		takeBack(func(c *container, _ quantity.Key) bool { return c.name == one.name })
	}
	for _, one := range best.sizes {
		for _, key := range keys {
			takeBack(func(c *container, k quantity.Key) bool { return c.name == one.name && k == key })
			if _, moved := one.own[key]; moved && key.List == quantity.Limits {
				takeBack(func(c *container, k quantity.Key) bool { return c.name == one.name && k.Resource == key.Resource })
			}
		}
	}
	return best
}

// without leaves out some amounts, but none that the user wants.
func (ch sizes) without(which func(*container, quantity.Key) bool) sizes {
	return ch.each(func(c *container) {
		for _, key := range slices.DeleteFunc(quantity.Keys(c.amounts), func(key quantity.Key) bool { return c.amounts[key].wanted || !which(c, key) }) {
			delete(c.amounts, key)
		}
	})
}

// keysIn lists the keys that a change touches, limits first.
func keysIn(change sizes) []quantity.Key {
	touched := map[quantity.Key]bool{}
	for _, c := range change {
		for key := range c.amounts {
			touched[key] = true
		}
	}
	keys := quantity.Keys(touched)
	slices.Reverse(keys)
	return keys
}
