package resize

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

type limitRange struct {
	*corev1.LimitRange
	rule tally.Rule
}

func (s *search) namespaceDefaults() map[quantity.Key]size.Number {
	defaults := map[quantity.Key]size.Number{}
	for _, r := range slices.Backward(s.ranges) {
		for _, item := range r.Spec.Limits {
			for key, q := range size.Of(corev1.ResourceRequirements{Requests: item.DefaultRequest, Limits: item.Default}) {
				defaults[key] = size.Number{Value: q, Source: "the default of " + r.rule.String()}
			}
		}
	}
	return defaults
}

// withinRanges moves whatever lies outside a LimitRange onto its nearest bound.
func (s *search) withinRanges(change sizes) sizes {
	change = change.each(func(c *container) {
		for key := range c.admitted {
			c.keepValid(key.Resource)
		}
	})
	for _, r := range s.ranges {
		change = r.fit(change)
	}
	return change
}

func (r limitRange) fit(change sizes) sizes {
	for _, item := range r.Spec.Limits {
		if item.Type != corev1.LimitTypeContainer && item.Type != corev1.LimitTypePod {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(item.Min)) {
			if item.Type == corev1.LimitTypePod {
				change = r.podAtLeast(change, quantity.Request(name), item.Min[name])
				if total(change, quantity.Limit(name)) > 0 {
					change = r.podAtLeast(change, quantity.Limit(name), item.Min[name])
				}
			} else {
				change = atLeast(quantity.Request(name), item.Min[name], r.rule)(change)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(item.Max)) {
			if change = limited(change, name); item.Type == corev1.LimitTypePod {
				change = r.podAtMost(change, name, item.Max[name])
			} else {
				change = atMost(quantity.Limit(name), item.Max[name], r.rule)(change)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(item.MaxLimitRequestRatio)) {
			change = withinRatio(name, item.MaxLimitRequestRatio[name], r.rule)(limited(change, name))
		}
	}
	return change
}

// limited gives a limit to each container that would have none.
func limited(change sizes, name corev1.ResourceName) sizes {
	return change.each(func(c *container) {
		if c.effective(quantity.Limit(name)) == nil {
			c.fill(quantity.Limit(name))
		}
	})
}

// total is what a pod counts as for one key, in thousandths: all that run
// together, or an init container with the sidecars before it, if that is more.
func total(change sizes, key quantity.Key) float64 {
	var running, peak float64
	for _, c := range change {
		switch n := c.effective(key); {
		case n == nil:
		case c.role == result.Init:
			peak = max(peak, running+thousandths(n.Value))
		default:
			running += thousandths(n.Value)
		}
	}
	return max(running, peak)
}

// podAtMost lowers the containers' limits in proportion.
func (r limitRange) podAtMost(change sizes, name corev1.ResourceName, most resource.Quantity) sizes {
	key := quantity.Limit(name)
	for _, inits := range []bool{false, true} {
		// Init containers count alone, so the others are fitted without them.
		counted := change
		if !inits {
			counted = change.withoutInits()
		}
		share := thousandths(most) / total(counted, key)
		change = change.each(func(c *container) {
			if n := c.effective(key); n != nil && share < 1 && (inits || c.role != result.Init) {
				c.lower(key, rounded(name, thousandths(n.Value)*share, math.Floor), r.rule, "its share of the pod maximum of "+r.rule.String())
			}
		})
	}
	return change
}

// podAtLeast adds what is missing to the first regular container that has the
// key, or else to the first.
func (r limitRange) podAtLeast(change sizes, key quantity.Key, least resource.Quantity) sizes {
	running := change.withoutInits()
	if total(change, key) >= thousandths(least) || len(running) == 0 {
		return change
	}
	chosen := running[len(running)-1]
	for _, c := range slices.Backward(running) {
		if c.role == result.Regular && (c.effective(key) != nil || chosen.effective(key) == nil) {
			chosen = c
		}
	}
	share := thousandths(least) - total(running, key)
	if n := chosen.effective(key); n != nil {
		share += thousandths(n.Value)
	}
	return change.each(func(c *container) {
		if c.name == chosen.name {
			c.move(key, rounded(key.Resource, share, math.Ceil), r.rule, "the pod minimum of "+r.rule.String())
		}
	})
}

func (ch sizes) withoutInits() sizes {
	return slices.DeleteFunc(slices.Clone(ch), func(c container) bool { return c.role == result.Init })
}
