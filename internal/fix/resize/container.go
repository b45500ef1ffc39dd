package resize

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
)

// effective is what the container will have for a key once it is admitted, as
// far as that is known without a trial, or nil.
func (c *container) effective(key quantity.Key) *size.Number {
	if a, ok := c.amounts[key]; ok {
		if a.remove {
			return nil
		}
		return &a.Number
	}
	given := c.given()
	if q, ok := given[key]; ok {
		return &size.Number{Value: q}
	}
	if _, limited := given[quantity.Limit(key.Resource)]; limited {
		return c.effective(quantity.Limit(key.Resource))
	}
	if q, ok := c.admitted[key]; ok {
		return &size.Number{Value: q}
	}
	return nil
}

// fill gives the container a key that it lacks.
func (c *container) fill(key quantity.Key) {
	_, has := c.own[key]
	if _, changed := c.amounts[key]; has || changed {
		return
	}
	request, limit := quantity.Request(key.Resource), quantity.Limit(key.Resource)
	var other *size.Number
	_, requested := c.given()[request]
	stated, requestStated := c.sources.Stated[request]
	switch {
	case key == request:
		if _, limited := c.given()[limit]; limited || !requestStated {
			other = c.effective(limit)
		}
	case requested:
		other = c.effective(request)
	case requestStated && c.sources.Stated[limit].Source == "":
		other = &stated
	}
	n, ok := c.sources.Choose(key, other)
	if !ok {
		return
	}
	c.amounts[key] = amount{Number: n, follows: key == request && requestStated}
	if key == limit && requestStated {
		c.fill(request) // else the limit would become the request
	}
}

// drop takes away a limit. Its value stays as the request where there is none.
func (c *container) drop(name corev1.ResourceName) {
	request, limit := quantity.Request(name), quantity.Limit(name)
	if c.amounts[limit].wanted {
		return
	}
	delete(c.amounts, limit)
	value, has := c.own[limit]
	if !has {
		return
	}
	c.amounts[limit] = amount{remove: true, Number: size.Number{Source: "a rule forbids it"}}
	if _, requested := c.own[request]; !requested && value.Sign() > 0 && !c.amounts[request].wanted {
		c.amounts[request] = amount{Number: size.Number{Value: value, Source: "kept from the limit"}, follows: true}
	}
}

// move sets a key to a rule's bound. A guess stays a guess.
func (c *container) move(key quantity.Key, to resource.Quantity, by tally.Rule, source string) {
	a := c.amounts[key]
	if a.wanted {
		return
	}
	a.Value, a.Source, a.bound, a.remove = to, source, by, false
	if a.Guess {
		a.Source = "a guess, moved to " + source
	}
	if c.amounts[key] = a; key.List == quantity.Limits {
		return
	}
	c.keepValid(key.Resource)
}

// keepValid raises a limit, written or defaulted, that is below its request.
func (c *container) keepValid(name corev1.ResourceName) {
	key := quantity.Limit(name)
	request, limit := c.effective(quantity.Request(name)), c.effective(key)
	if request == nil || limit == nil || request.Value.Cmp(limit.Value) <= 0 {
		return
	}
	if n, ok := c.sources.Choose(key, request); ok && !c.amounts[key].wanted {
		c.amounts[key] = amount{Number: n}
	}
}
