package resize

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// resize returns the attempt with the fewest violations and no new one, with
// nothing in it that is not needed.
func (s *search) resize(ctx context.Context, start *attempt) *attempt {
	known := s.try(ctx, s.withinRanges(specified(start)))
	if len(known.policies()) > 0 {
		s.guess(ctx, start, known)
	}
	if nearest := s.fewest(func(*attempt) bool { return true }); !nearest.Left.Within(s.Before) {
		// What one key or resource cannot satisfy need not hold up the others.
		for _, key := range keysIn(nearest.sizes) {
			s.try(ctx, nearest.sizes.without(func(_ *container, k quantity.Key) bool { return k == key }))
			s.try(ctx, nearest.sizes.without(func(_ *container, k quantity.Key) bool { return k.Resource == key.Resource }))
		}
	}
	best := s.fewest(func(a *attempt) bool { return a.Left.Within(s.Before) })
	if best == nil {
		// Other resources may still make room for the tolerations that come next.
		best = s.fewest(s.admissible)
	}
	if best == nil {
		return start
	}
	return s.minimise(ctx, best)
}

// specified adds what quotas say must be specified.
func specified(start *attempt) sizes {
	return start.sizes.each(func(c *container) {
		for _, list := range []string{quantity.Limits, quantity.Requests} {
			for e := range start.Left {
				if key, _ := quantity.KeyAt(e.Field); e.Stage == result.StageQuota && e.Container == c.name && key.List == list {
					c.fill(key)
					if a, filled := c.amounts[key]; filled {
						a.needed = true
						c.amounts[key] = a
					}
				}
			}
		}
	})
}

// guess tries shapes of resources against the policies until none objects:
// as they are, then complete, then without the limits that may be forbidden.
func (s *search) guess(ctx context.Context, start, known *attempt) {
	const cpu, memory = corev1.ResourceCPU, corev1.ResourceMemory
	shapes := []sizes{known.sizes, s.complete(start, known)}
	for _, dropped := range [][]corev1.ResourceName{nil, {cpu}, {memory}, {cpu, memory}} {
		for _, shape := range shapes {
			from := len(s.attempts)
			last := s.climb(ctx, s.try(ctx, shape.dropping(dropped...)))
			if s.slips(ctx, last, dropped) {
				for _, a := range s.attempts[from:] {
					a.slips = true
				}
			} else if last.open() == 0 {
				return
			}
		}
	}
}

// complete gives every container every request and limit.
func (s *search) complete(start, known *attempt) sizes {
	names := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
	if s.mentions(start, "ephemeral-storage", true) {
		names = append(names, corev1.ResourceEphemeralStorage)
	}
	asksForRequests := s.mentions(start, quantity.Requests, false)
	return s.withinRanges(known.sizes.each(func(c *container) {
		for _, name := range names {
			c.fill(quantity.Limit(name))
			c.fill(quantity.Request(name))
			if a, filled := c.amounts[quantity.Request(name)]; filled && asksForRequests {
				a.follows = true
				c.amounts[quantity.Request(name)] = a
			}
		}
	}))
}

func (ch sizes) dropping(names ...corev1.ResourceName) sizes {
	return ch.each(func(c *container) {
		for _, name := range names {
			c.drop(name)
		}
	})
}

// climb takes moves, alone or in pairs, for as long as they lessen the violations.
// A pair is for a policy that gives one message for two bounds.
func (s *search) climb(ctx context.Context, at *attempt) *attempt {
	for at.open() > 0 {
		best := at
		consider := func(change sizes) bool {
			if s.Trials() < s.lastTrial {
				if a := s.try(ctx, change); a.open() < best.open() {
					best = a
				}
			}
			return best.open() == 0
		}
		moves := slices.DeleteFunc(s.moves(at), func(m move) bool { return m(at.sizes).same(at.sizes) })
		_ = slices.ContainsFunc(moves, func(m move) bool { return consider(m(at.sizes)) })
		for i := 0; i < len(moves) && best == at; i++ {
			_ = slices.ContainsFunc(moves[i+1:], func(m move) bool { return consider(m(moves[i](at.sizes))) || best != at })
		}
		if best == at {
			break
		}
		at = best
	}
	return at
}

// slips reports whether an attempt takes away a limit that the policies would
// let stand if it were small. That would escape their bound, not meet it.
func (s *search) slips(ctx context.Context, a *attempt, dropped []corev1.ResourceName) bool {
	return slices.ContainsFunc(dropped, func(name corev1.ResourceName) bool {
		removes := func(c *container) bool {
			return c.amounts[quantity.Limit(name)].remove && !c.amounts[quantity.Limit(name)].wanted
		}
		small := a.sizes.tiny(name, removes)
		return !small.same(a.sizes) && len(s.probe(ctx, small).policies()) <= len(a.policies())
	})
}

// tiny gives some containers the least of a resource, as request and limit.
func (ch sizes) tiny(name corev1.ResourceName, which func(*container) bool) sizes {
	least := amount{Number: size.Number{Value: resource.MustParse("1Mi")}}
	if name == corev1.ResourceCPU {
		least.Value = resource.MustParse("1m")
	}
	return ch.each(func(c *container) {
		if which(c) {
			c.amounts[quantity.Request(name)], c.amounts[quantity.Limit(name)] = least, least
		}
	})
}

// fewest returns the earliest attempt with the fewest open violations, or nil.
func (s *search) fewest(eligible func(*attempt) bool) *attempt {
	var best *attempt
	for _, a := range s.attempts {
		if !a.slips && eligible(a) && (best == nil || a.open() < best.open()) {
			best = a
		}
	}
	return best
}
