// Package rules is the cluster as podtailor knows it: namespaces, quotas,
// policies, nodes, profiles, and whatever objects those refer to. It holds them
// as plain objects; each engine decodes the kinds that are its own.
package rules

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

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
	// positions are those of byKind in objects.
	positions map[schema.GroupKind][]int
	crds      map[schema.GroupKind]*manifest.Object
	// questions is nil unless the set is Watched.
	questions *Questions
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
	out.byKind, out.positions = map[schema.GroupKind][]*manifest.Object{}, map[schema.GroupKind][]int{}
	for i, o := range out.objects {
		kind := o.GroupVersionKind().GroupKind()
		out.byKind[kind], out.positions[kind] = append(out.byKind[kind], o), append(out.positions[kind], i)
	}
	out.crds = map[schema.GroupKind]*manifest.Object{}
	for _, crd := range slices.Backward(out.byKind[crdKind]) {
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

// All lists every object, in the order given. An engine that calls it has every app
// judged again after any edit, so it should ask for less where it can.
func (s *Set) All() []*manifest.Object { return s.ask(Question{Form: everything}) }

// OfKind lists the objects of one kind, whatever their API version.
func (s *Set) OfKind(group, kind string) []*manifest.Object {
	return s.ask(Question{Form: oneKind, Kind: schema.GroupKind{Group: group, Kind: kind}})
}

// OfKinds lists the objects of the wanted kinds, in the order given.
func (s *Set) OfKinds(wanted func(schema.GroupKind) bool) []*manifest.Object {
	s.ask(Question{Form: kindsHeld})
	return s.ask(Question{Form: someKinds, Name: strings.Join(s.kinds(wanted), "\n")})
}

// InGroup lists the objects of every kind in one API group.
func (s *Set) InGroup(group string) []*manifest.Object {
	return s.ask(Question{Form: oneGroup, Kind: schema.GroupKind{Group: group}})
}

// Mentioning lists the workloads of one kind that have one of some words in an
// image or in a label's value.
func (s *Set) Mentioning(group, kind string, words []string) []*manifest.Object {
	return s.ask(Question{Form: mentioning, Kind: schema.GroupKind{Group: group, Kind: kind}, Name: strings.Join(words, "\n")})
}

// Get returns one object, or nil. A cluster-scoped object has no namespace.
func (s *Set) Get(group, kind, namespace, name string) *manifest.Object {
	return cmp.Or(s.ask(Question{oneObject, schema.GroupKind{Group: group, Kind: kind}, namespace, name})...)
}
