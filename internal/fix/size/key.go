// Package size names a container's requests and limits, and chooses a number
// for one that is missing. Every number says where it came from. It imports
// only leaf packages.
package size

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
)

// The two lists of a container's resources.
const (
	Requests = "requests"
	Limits   = "limits"
)

// Key is one entry of a container's resources, such as limits.cpu.
type Key struct {
	List     string
	Resource corev1.ResourceName
}

// Request is the key of a resource's request.
func Request(name corev1.ResourceName) Key { return Key{Requests, name} }

// Limit is the key of a resource's limit.
func Limit(name corev1.ResourceName) Key { return Key{Limits, name} }

// InQuota is the key that a quota counts under a name. Plain cpu is the request.
func InQuota(name string) Key {
	if limited, ok := strings.CutPrefix(name, Limits+"."); ok {
		return Limit(corev1.ResourceName(limited))
	}
	return Request(corev1.ResourceName(strings.TrimPrefix(name, Requests+".")))
}

func (k Key) String() string { return k.List + "." + string(k.Resource) }

// Path is the key's place below a container.
func (k Key) Path() fieldpath.Path { return fieldpath.Keys("resources", k.List, string(k.Resource)) }

// Keys lists a map's keys as people write them: requests first.
func Keys[V any](m map[Key]V) []Key {
	return slices.SortedFunc(maps.Keys(m), func(a, b Key) int {
		return cmp.Or(cmp.Compare(b.List, a.List), cmp.Compare(a.Resource, b.Resource))
	})
}

// Set is a container's resources.
type Set map[Key]resource.Quantity

// Of returns typed resources as a Set.
func Of(r corev1.ResourceRequirements) Set {
	s := Set{}
	for name, q := range r.Requests {
		s[Request(name)] = q
	}
	for name, q := range r.Limits {
		s[Limit(name)] = q
	}
	return s
}

// In reads a decoded container. As on a server, null is zero.
func In(container any) Set {
	s := Set{}
	for _, list := range []string{Requests, Limits} {
		value, _ := fieldpath.Keys("resources", list).Get(container)
		amounts, _ := value.(map[string]any)
		for name, amount := range amounts {
			if q, err := quantity.Parse(amount); err == nil || amount == nil {
				s[Key{list, corev1.ResourceName(name)}] = q
			}
		}
	}
	return s
}

// Requirements returns the set as typed resources.
func (s Set) Requirements() corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for k, q := range s {
		if k.List == Requests {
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
