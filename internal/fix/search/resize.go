package search

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/result"
)

// resize returns the attempt with the fewest complaints and no new one, with
// nothing in it that is not needed.
func (s *search) resize(ctx context.Context, start *attempt) *attempt {
	if start.left.Open() == 0 {
		return start
	}
	known := s.try(ctx, s.withinRanges(specified(start)))
	if known.left.ByPolicies() > 0 {
		s.guess(ctx, start, known)
	}
	if nearest := s.fewest(func(*attempt) bool { return true }); !nearest.left.Within(s.before) {
		// What one key or resource cannot satisfy need not hold up the others.
		for _, key := range keysIn(nearest.change) {
			s.try(ctx, nearest.change.without(func(_ *Container, k size.Key) bool { return k == key }))
			s.try(ctx, nearest.change.without(func(_ *Container, k size.Key) bool { return k.Resource == key.Resource }))
		}
	}
	best := s.fewest(func(a *attempt) bool { return a.left.Within(s.before) })
	if best == nil {
		// Other resources may still make room for the tolerations that come next.
		best = s.fewest(func(a *attempt) bool { return a.left.Sizing().Within(s.before) })
	}
	if best == nil {
		return start
	}
	return s.minimise(ctx, best)
}

// specified adds what quotas say must be specified.
func specified(start *attempt) Change {
	return start.change.each(func(c *Container) {
		for _, list := range []string{size.Limits, size.Requests} {
			for complaint := range start.left {
				if complaint.Stage != result.StageQuota || complaint.Container != c.Name {
					continue
				}
				if key := size.InQuota(complaint.Key); key.List == list {
					c.fill(key)
					if a, filled := c.Amounts[key]; filled {
						a.needed = true
						c.Amounts[key] = a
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
	shapes := []Change{known.change, s.complete(start, known)}
	for _, dropped := range [][]corev1.ResourceName{nil, {cpu}, {memory}, {cpu, memory}} {
		for _, shape := range shapes {
			from := len(s.attempts)
			last := s.climb(ctx, s.try(ctx, shape.dropping(dropped...)))
			if s.slips(ctx, last, dropped) {
				for _, a := range s.attempts[from:] {
					a.slips = true
				}
			} else if last.left.Open() == 0 {
				return
			}
		}
	}
}

// complete gives every container every request and limit.
func (s *search) complete(start, known *attempt) Change {
	names := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
	if s.mentions(start, "ephemeral-storage", true) {
		names = append(names, corev1.ResourceEphemeralStorage)
	}
	asksForRequests := s.mentions(start, size.Requests, false)
	return s.withinRanges(known.change.each(func(c *Container) {
		for _, name := range names {
			c.fill(size.Limit(name))
			c.fill(size.Request(name))
			if a, filled := c.Amounts[size.Request(name)]; filled && asksForRequests {
				a.follows = true
				c.Amounts[size.Request(name)] = a
			}
		}
	}))
}

func (ch Change) dropping(names ...corev1.ResourceName) Change {
	return ch.each(func(c *Container) {
		for _, name := range names {
			c.drop(name)
		}
	})
}

// climb takes moves, alone or in pairs, for as long as they lessen the complaints.
// A pair is for a policy that gives one message for two bounds.
func (s *search) climb(ctx context.Context, at *attempt) *attempt {
	for at.left.Open() > 0 {
		best := at
		consider := func(change Change) bool {
			if len(s.tried) < maxTrials {
				if a := s.try(ctx, change); a.left.Open() < best.left.Open() {
					best = a
				}
			}
			return best.left.Open() == 0
		}
		moves := slices.DeleteFunc(s.moves(at), func(m move) bool { return m(at.change).fingerprint() == at.change.fingerprint() })
		_ = slices.ContainsFunc(moves, func(m move) bool { return consider(m(at.change)) })
		for i := 0; i < len(moves) && best == at; i++ {
			_ = slices.ContainsFunc(moves[i+1:], func(m move) bool { return consider(m(moves[i](at.change))) || best != at })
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
		removes := func(c *Container) bool {
			return c.Amounts[size.Limit(name)].Remove && !c.Amounts[size.Limit(name)].wanted
		}
		small := a.change.tiny(name, removes)
		return small.fingerprint() != a.change.fingerprint() && s.probe(ctx, small, false).left.ByPolicies() <= a.left.ByPolicies()
	})
}

// tiny gives some containers the least of a resource, as request and limit.
func (ch Change) tiny(name corev1.ResourceName, which func(*Container) bool) Change {
	least := Amount{Number: size.Number{Value: resource.MustParse("1Mi")}}
	if name == corev1.ResourceCPU {
		least.Value = resource.MustParse("1m")
	}
	return ch.each(func(c *Container) {
		if which(c) {
			c.Amounts[size.Request(name)], c.Amounts[size.Limit(name)] = least, least
		}
	})
}

// fewest returns the earliest attempt with the fewest open complaints, or nil.
func (s *search) fewest(eligible func(*attempt) bool) *attempt {
	var best *attempt
	for _, a := range s.attempts {
		if !a.slips && eligible(a) && (best == nil || a.left.Open() < best.left.Open()) {
			best = a
		}
	}
	return best
}
