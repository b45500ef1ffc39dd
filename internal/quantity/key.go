package quantity

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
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

// ParseKey reads a key as String writes it.
func ParseKey(text string) (Key, bool) {
	list, name, found := strings.Cut(text, ".")
	return Key{list, corev1.ResourceName(name)}, found && (list == Requests || list == Limits)
}

// KeyAt reads a key as Field writes it.
func KeyAt(field string) (Key, bool) {
	path, err := fieldpath.Parse(field)
	if err != nil || len(path) != 3 || path[0].Key != "resources" {
		return Key{}, false
	}
	return ParseKey(path[1].Key + "." + path[2].Key)
}

// InQuota is the key that a quota counts under a name. Plain cpu is the request.
func InQuota(name string) Key {
	if key, ok := ParseKey(name); ok {
		return key
	}
	return Request(corev1.ResourceName(name))
}

func (k Key) String() string { return k.List + "." + string(k.Resource) }

// Path is the key's place below a container.
func (k Key) Path() fieldpath.Path { return fieldpath.Keys("resources", k.List, string(k.Resource)) }

// Field is the key as a violation names it: resources.limits.cpu.
func (k Key) Field() string { return k.Path().String() }

// Keys lists a map's keys as people write them: requests first.
func Keys[V any](m map[Key]V) []Key {
	return slices.SortedFunc(maps.Keys(m), func(a, b Key) int {
		return cmp.Or(cmp.Compare(b.List, a.List), cmp.Compare(a.Resource, b.Resource))
	})
}
