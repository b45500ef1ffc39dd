package search

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
)

// effective is what the container will have for a key once it is admitted, as
// far as that is known without a trial, or nil.
func (c *Container) effective(key size.Key) *size.Number {
	if a, ok := c.Amounts[key]; ok {
		if a.Remove {
			return nil
		}
		return &a.Number
	}
	given := c.Given()
	if q, ok := given[key]; ok {
		return &size.Number{Value: q}
	}
	if _, limited := given[size.Limit(key.Resource)]; limited {
		return c.effective(size.Limit(key.Resource))
	}
	if q, ok := c.Admitted[key]; ok {
		return &size.Number{Value: q}
	}
	return nil
}

// fill gives the container a key that it lacks.
func (c *Container) fill(key size.Key) {
	_, has := c.Own[key]
	if _, changed := c.Amounts[key]; has || changed {
		return
	}
	request, limit := size.Request(key.Resource), size.Limit(key.Resource)
	var other *size.Number
	_, requested := c.Given()[request]
	stated, requestStated := c.sources.Stated[request]
	switch {
	case key == request:
		if _, limited := c.Given()[limit]; limited || !requestStated {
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
	c.Amounts[key] = Amount{Number: n, follows: key == request && requestStated}
	if key == limit && requestStated {
		c.fill(request) // else the limit would become the request
	}
}

// drop takes away a limit. Its value stays as the request where there is none.
func (c *Container) drop(name corev1.ResourceName) {
	request, limit := size.Request(name), size.Limit(name)
	if c.Amounts[limit].wanted {
		return
	}
	delete(c.Amounts, limit)
	value, has := c.Own[limit]
	if !has {
		return
	}
	c.Amounts[limit] = Amount{Remove: true, Number: size.Number{Source: "a rule forbids it"}}
	if _, requested := c.Own[request]; !requested && value.Sign() > 0 && !c.Amounts[request].wanted {
		c.Amounts[request] = Amount{Number: size.Number{Value: value, Source: "kept from the limit"}, Kept: true, follows: true}
	}
}

// move sets a key to a rule's bound. A guess stays a guess.
func (c *Container) move(key size.Key, to resource.Quantity, by tally.Rule, source string) {
	a := c.Amounts[key]
	if a.wanted {
		return
	}
	a.Value, a.Source, a.bound, a.Kept, a.Remove = to, source, by, false, false
	if a.Guess {
		a.Source = "a guess, moved to " + source
	}
	if c.Amounts[key] = a; key.List == size.Limits {
		return
	}
	c.keepValid(key.Resource)
}

// keepValid raises a limit, written or defaulted, that is below its request.
func (c *Container) keepValid(name corev1.ResourceName) {
	key := size.Limit(name)
	request, limit := c.effective(size.Request(name)), c.effective(key)
	if request == nil || limit == nil || request.Value.Cmp(limit.Value) <= 0 {
		return
	}
	if n, ok := c.sources.Choose(key, request); ok && !c.Amounts[key].wanted {
		c.Amounts[key] = Amount{Number: n}
	}
}
