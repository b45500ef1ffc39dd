package search

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/result"
)

type limitRange struct {
	*corev1.LimitRange
	rule tally.Rule
}

func limitRangesOf(pod *check.Pod) ([]limitRange, error) {
	var ranges []limitRange
	for _, o := range pod.Cluster.Rules.OfKind("", "LimitRange") {
		if o.GetNamespace() != pod.Result.Namespace {
			continue
		}
		r := limitRange{&corev1.LimitRange{}, tally.Rule{Stage: result.StageLimitRange, Name: o.GetName()}}
		if err := kube.Stored(o, r.LimitRange); err != nil {
			return nil, err
		}
		ranges = append(ranges, r)
	}
	return ranges, nil
}

func (s *search) namespaceDefaults() map[size.Key]size.Number {
	defaults := map[size.Key]size.Number{}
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
func (s *search) withinRanges(change Change) Change {
	change = change.each(func(c *Container) {
		for key := range c.Admitted {
			c.keepValid(key.Resource)
		}
	})
	for _, r := range s.ranges {
		change = r.fit(change)
	}
	return change
}

func (r limitRange) fit(change Change) Change {
	for _, item := range r.Spec.Limits {
		if item.Type != corev1.LimitTypeContainer && item.Type != corev1.LimitTypePod {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(item.Min)) {
			if item.Type == corev1.LimitTypePod {
				change = r.podAtLeast(change, size.Request(name), item.Min[name])
				if total(change, size.Limit(name)) > 0 {
					change = r.podAtLeast(change, size.Limit(name), item.Min[name])
				}
			} else {
				change = atLeast(size.Request(name), item.Min[name], r.rule)(change)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(item.Max)) {
			if change = limited(change, name); item.Type == corev1.LimitTypePod {
				change = r.podAtMost(change, name, item.Max[name])
			} else {
				change = atMost(size.Limit(name), item.Max[name], r.rule)(change)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(item.MaxLimitRequestRatio)) {
			change = withinRatio(name, item.MaxLimitRequestRatio[name], r.rule)(limited(change, name))
		}
	}
	return change
}

// limited gives a limit to each container that would have none.
func limited(change Change, name corev1.ResourceName) Change {
	return change.each(func(c *Container) {
		if c.effective(size.Limit(name)) == nil {
			c.fill(size.Limit(name))
		}
	})
}

// total is what a pod counts as for one key, in thousandths: all that run
// together, or an init container with the sidecars before it, if that is more.
func total(change Change, key size.Key) float64 {
	var running, peak float64
	for _, c := range change.Containers {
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
func (r limitRange) podAtMost(change Change, name corev1.ResourceName, most resource.Quantity) Change {
	key := size.Limit(name)
	for _, inits := range []bool{false, true} {
		// Init containers count alone, so the others are fitted without them.
		counted := change
		if !inits {
			counted = change.withoutInits()
		}
		share := thousandths(most) / total(counted, key)
		change = change.each(func(c *Container) {
			if n := c.effective(key); n != nil && share < 1 && (inits || c.role != result.Init) {
				c.lower(key, rounded(name, thousandths(n.Value)*share, math.Floor), r.rule, "its share of the pod maximum of "+r.rule.String())
			}
		})
	}
	return change
}

// podAtLeast adds what is missing to the first regular container that has the
// key, or else to the first.
func (r limitRange) podAtLeast(change Change, key size.Key, least resource.Quantity) Change {
	running := change.withoutInits()
	if total(change, key) >= thousandths(least) || len(running.Containers) == 0 {
		return change
	}
	chosen := running.Containers[len(running.Containers)-1]
	for _, c := range slices.Backward(running.Containers) {
		if c.role == result.Regular && (c.effective(key) != nil || chosen.effective(key) == nil) {
			chosen = c
		}
	}
	amount := thousandths(least) - total(running, key)
	if n := chosen.effective(key); n != nil {
		amount += thousandths(n.Value)
	}
	return change.each(func(c *Container) {
		if c.Name == chosen.Name {
			c.move(key, rounded(key.Resource, amount, math.Ceil), r.rule, "the pod minimum of "+r.rule.String())
		}
	})
}

func (ch Change) withoutInits() Change {
	ch.Containers = slices.DeleteFunc(slices.Clone(ch.Containers), func(c Container) bool { return c.role == result.Init })
	return ch
}
