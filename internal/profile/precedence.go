package profile

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
)

// claim is the strongest wish for one key of one container.
type claim struct {
	// amount is nil when the key is to be absent.
	amount *resource.Quantity
	// by is empty for a value that the container already has.
	by string
	// strength is zero when nobody has a wish.
	strength int
}

// layer is one source of wishes.
type layer struct {
	by      string
	amounts amounts
}

// claims settles who decides each key of a container. This is the precedence
// that docs/profiles.md states. It returns nil when nothing addresses the container.
func (t *tailor) claims(c *container, annotation amounts, fromLimitRange map[quantity.Key]bool) map[quantity.Key]claim {
	var cluster, namespaced, defaults []layer
	for _, p := range t.profiles {
		for i := range p.rules {
			r := &p.rules[i]
			if !r.matches(c) {
				continue
			}
			by := p.Ref.String()
			defaults = append(defaults, layer{by, r.defaults})
			if p.clusterWide() {
				cluster = append(cluster, layer{by, r.forced})
			} else {
				namespaced = append(namespaced, layer{by, r.forced})
			}
		}
	}
	if len(defaults)+len(annotation) == 0 {
		return nil
	}
	own, filledIn := c.ownAmounts(fromLimitRange)
	out, strength := map[quantity.Key]claim{}, 3*len(defaults)+4
	for _, layers := range [][]layer{cluster, {{ByAnnotation, annotation}}, namespaced, {{"", own}}, defaults, {{"", filledIn}}} {
		for _, l := range layers {
			strength--
			for k, amount := range l.amounts {
				if _, taken := out[k]; !taken {
					out[k] = claim{amount, l.by, strength}
				}
			}
		}
	}
	return out
}

// ownAmounts splits what a container has by who wrote it. A limit stands for a
// missing request, as it will once the server has defaulted the pod, so that a
// template and its pod fare alike.
func (c *container) ownAmounts(fromLimitRange map[quantity.Key]bool) (own, filledIn amounts) {
	own, filledIn = amounts{}, amounts{}
	for k, amount := range c.has {
		into := own
		if fromLimitRange[k] {
			into = filledIn
		}
		if amount == nil {
			continue
		}
		into[k] = amount
		if request := quantity.Request(k.Resource); c.has[request] == nil {
			into[request] = amount
		}
	}
	return own, filledIn
}

// plan is the request and limit that a container gets for one resource.
type plan struct {
	request, limit claim
	// by is who asked for the plan.
	by string
	// moved names the list whose value gave way to keep the pair valid.
	moved string
}

// settle makes a valid pair of two claims: the weaker gives way.
func settle(name corev1.ResourceName, request, limit claim) plan {
	p := plan{request: request, limit: limit}
	stronger, weaker, weakerList := &p.limit, &p.request, quantity.Requests
	if request.strength > limit.strength {
		stronger, weaker, weakerList = &p.request, &p.limit, quantity.Limits
	}
	if p.by = stronger.by; p.by == "" {
		p.by = weaker.by
	}
	switch {
	case !overcommittable(name):
		weaker.amount, weaker.by = stronger.amount, stronger.by
	case request.amount != nil && limit.amount != nil && above(request.amount, limit.amount):
		weaker.amount, weaker.by, p.moved = stronger.amount, p.by, weakerList
	}
	return p
}
