// Package rules is the cluster as podtailor knows it: namespaces, quotas,
// policies, nodes, profiles, and whatever objects those refer to. It holds them
// as plain objects; each engine decodes the kinds that are its own.
package rules

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// Set is what is known of one cluster. It never changes, and is safe for
// concurrent use.
type Set struct {
	// Snapshot says that the set is complete, so that what it lacks does not
	// exist. Otherwise what it lacks is assumed to be there.
	Snapshot bool
	// Facts are empty unless the rules hold a snapshot, whole or not.
	Facts
	// Skipped lists the files in rules directories that hold no object.
	Skipped []string
	// Notes say where the set is not simply the sum of its files.
	Notes []string
	// Warnings are about fields that podtailor does not know, and a cluster may.
	Warnings []result.Finding

	// file is the snapshot's, if there is one.
	file    string
	objects []*manifest.Object
	index   map[identity]int
	byKind  map[schema.GroupKind][]*manifest.Object
	crds    map[schema.GroupKind]*manifest.Object
}

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func identityOf(o *manifest.Object) identity {
	return identity{o.GroupVersionKind().GroupKind(), o.GetNamespace(), o.GetName()}
}

// Replacements says which of the objects take the place of a different one.
func Replacements(objects []*manifest.Object) []string {
	var notes []string
	seen := map[identity]*manifest.Object{}
	for _, o := range objects {
		id := identityOf(o)
		if earlier := seen[id]; earlier != nil && id.name != "" && !reflect.DeepEqual(earlier.Object, o.Object) {
			notes = append(notes, fmt.Sprintf("%s is given twice: the one at %s replaces the one at %s", o.Ref(), o.Origin, earlier.Origin))
		}
		seen[id] = o
	}
	return notes
}

// New returns the set of the given objects. Of two with one name, the later wins.
func New(objects ...*manifest.Object) *Set { return (&Set{}).With(objects...) }

// With returns the set after the given objects are applied to it.
func (s *Set) With(objects ...*manifest.Object) *Set {
	out := *s
	out.objects, out.index = nil, map[identity]int{}
	for _, o := range slices.Concat(s.objects, objects) {
		id := identityOf(o)
		if i, ok := out.index[id]; ok && id.name != "" {
			out.objects[i] = o
			continue
		}
		out.index[id] = len(out.objects)
		out.objects = append(out.objects, o)
	}
	out.byKind = map[schema.GroupKind][]*manifest.Object{}
	for _, o := range out.objects {
		kind := o.GroupVersionKind().GroupKind()
		out.byKind[kind] = append(out.byKind[kind], o)
	}
	out.crds = map[schema.GroupKind]*manifest.Object{}
	for _, crd := range slices.Backward(out.OfKind("apiextensions.k8s.io", "CustomResourceDefinition")) {
		out.crds[definedBy(crd)] = crd
	}
	return &out
}

// Join returns the set with another's objects applied to it.
func (s *Set) Join(other *Set) *Set {
	out := s.With(other.objects...)
	if other.KubeVersion != "" {
		out.Snapshot, out.Facts, out.file = other.Snapshot, other.Facts, other.file
	}
	out.Skipped, out.Warnings = slices.Concat(s.Skipped, other.Skipped), slices.Concat(s.Warnings, other.Warnings)
	out.Notes = slices.Concat(s.Notes, other.Notes, Replacements(slices.Concat(s.objects, other.objects)))
	return out
}

// All lists every object, in the order given.
func (s *Set) All() []*manifest.Object { return s.objects }

// OfKind lists the objects of one kind, whatever their API version.
func (s *Set) OfKind(group, kind string) []*manifest.Object {
	return s.byKind[schema.GroupKind{Group: group, Kind: kind}]
}

// InGroup lists the objects of every kind in one API group.
func (s *Set) InGroup(group string) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(s.objects), func(o *manifest.Object) bool { return o.Group() != group })
}

// Get returns one object, or nil. A cluster-scoped object has no namespace.
func (s *Set) Get(group, kind, namespace, name string) *manifest.Object {
	if i, ok := s.index[identity{schema.GroupKind{Group: group, Kind: kind}, namespace, name}]; ok {
		return s.objects[i]
	}
	return nil
}
