// Package size reads a container's requests and limits, and chooses a number
// for one that is missing. Every number says where it came from.
package size

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/quantity"
)

// Set is a container's resources.
type Set map[quantity.Key]resource.Quantity

// Of returns typed resources as a Set.
func Of(r corev1.ResourceRequirements) Set {
	s := Set{}
	for name, q := range r.Requests {
		s[quantity.Request(name)] = q
	}
	for name, q := range r.Limits {
		s[quantity.Limit(name)] = q
	}
	return s
}

// In reads one container of a decoded pod. As on a server, null is zero.
func In(pod map[string]any, container string) Set {
	s := Set{}
	at, _ := edit.Container(pod, container)
	for _, list := range []string{quantity.Requests, quantity.Limits} {
		value, _ := at.Key("resources", list).Get(pod)
		amounts, _ := value.(map[string]any)
		for name, amount := range amounts {
			if q, err := quantity.Parse(amount); err == nil || amount == nil {
				s[quantity.Key{List: list, Resource: corev1.ResourceName(name)}] = q
			}
		}
	}
	return s
}

// Requirements returns the set as typed resources.
func (s Set) Requirements() corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for k, q := range s {
		if k.List == quantity.Requests {
			r.Requests[k.Resource] = q
		} else {
			r.Limits[k.Resource] = q
		}
	}
	return r
}

// Spell writes a quantity so that no operator reads it back differently.
func Spell(q resource.Quantity) string {
	spelling, err := quantity.Respell(q.String())
	if err != nil {
		return q.String()
	}
	return spelling.Stable
}
