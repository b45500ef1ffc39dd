package resize

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
)

// move is one step from a change to another, taken by all containers alike.
type move func(sizes) sizes

func atMost(key quantity.Key, most resource.Quantity, by tally.Rule) move {
	return func(change sizes) sizes {
		return change.each(func(c *container) { c.lower(key, most, by, "the maximum of "+by.String()) })
	}
}

// lower brings a key down to a bound, and a request with its limit.
func (c *container) lower(key quantity.Key, most resource.Quantity, by tally.Rule, source string) {
	for _, key := range []quantity.Key{key, quantity.Request(key.Resource)} {
		if n := c.effective(key); n != nil && n.Value.Cmp(most) > 0 && most.Sign() > 0 {
			c.move(key, most, by, source)
		}
	}
}

// toStated replaces what containers have for a key with the user's size, for a
// bound that cannot be read.
func toStated(key quantity.Key) move {
	return func(change sizes) sizes {
		return change.each(func(c *container) {
			stated, ok := c.sources.Stated[key]
			ok = ok && !stated.Guess
			if n := c.effective(key); ok && n != nil && n.Value.Cmp(stated.Value) < 0 {
				c.move(key, stated.Value, tally.Rule{}, stated.Source)
			} else if ok {
				c.lower(key, stated.Value, tally.Rule{}, stated.Source)
			}
		})
	}
}

func atLeast(key quantity.Key, least resource.Quantity, by tally.Rule) move {
	return func(change sizes) sizes {
		return change.each(func(c *container) {
			// A limit that is below the bound must rise too, and may be the request.
			for _, key := range []quantity.Key{quantity.Limit(key.Resource), key} {
				if n := c.effective(key); n != nil && n.Value.Cmp(least) < 0 {
					c.move(key, least, by, "the minimum of "+by.String())
				}
			}
		})
	}
}

// withinRatio raises requests, since lowering a limit could kill a container.
func withinRatio(name corev1.ResourceName, ratio resource.Quantity, by tally.Rule) move {
	return func(change sizes) sizes {
		return change.each(func(c *container) {
			key := quantity.Request(name)
			request, limit := c.effective(key), c.effective(quantity.Limit(name))
			if request == nil || limit == nil || thousandths(limit.Value)*1000 <= thousandths(request.Value)*thousandths(ratio) {
				return
			}
			least := rounded(name, thousandths(limit.Value)*1000/thousandths(ratio), math.Ceil)
			if least.Cmp(limit.Value) > 0 || thousandths(ratio) == 1000 {
				least = limit.Value
			}
			c.move(key, least, by, "the ratio to the limit that "+by.String()+" allows")
		})
	}
}

func thousandths(q resource.Quantity) float64 { return math.Round(q.AsApproximateFloat64() * 1000) }

// rounded is a number of thousandths in whole millicores or mebibytes.
func rounded(name corev1.ResourceName, thousandths float64, round func(float64) float64) resource.Quantity {
	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(int64(round(thousandths)), resource.DecimalSI)
	}
	const mebibyte = 1 << 20
	return *resource.NewQuantity(int64(round(thousandths/1000/mebibyte))*mebibyte, resource.BinarySI)
}
