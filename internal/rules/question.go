package rules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Question is one way in which a set was read. A verdict holds for as long as the
// set gives the same answers to all that was asked on the way to it.
type Question struct {
	Form            form
	Kind            schema.GroupKind
	Namespace, Name string
}

type form int

const (
	everything form = iota
	oneObject
	oneKind
	oneGroup
	// someKinds has the kinds in Name, and kindsHeld is answered by which kinds there are.
	someKinds
	kindsHeld
	definition
	// mentioning has a word in Name.
	mentioning
)

// Questions gathers what is asked of a set. It is safe for concurrent use.
type Questions struct{ asked sync.Map }

// List returns the questions in order.
func (qs *Questions) List() (all []Question) {
	for q := range qs.asked.Range {
		all = append(all, q.(Question))
	}
	slices.SortFunc(all, func(a, b Question) int {
		return cmp.Or(int(a.Form-b.Form), slices.Compare([]string{a.Kind.Group, a.Kind.Kind, a.Namespace, a.Name}, []string{b.Kind.Group, b.Kind.Kind, b.Namespace, b.Name}))
	})
	return all
}

// Watched returns the same set, which notes what it is asked, or with nil does not.
func (s *Set) Watched(questions *Questions) *Set {
	out := *s
	out.questions = questions
	return &out
}

// AddTo adds the whole set to a key.
func (s *Set) AddTo(key *cache.Key) {
	key.Add(s.file, strconv.FormatBool(s.Snapshot)).AddValue(s.Facts).AddValue(manifest.Fingerprint(s.objects...))
}

// AddAnswer adds a question and the set's answer to a key.
func (s *Set) AddAnswer(key *cache.Key, q Question) {
	if key.AddValue(q); q.Form == kindsHeld {
		key.AddValue(s.kinds(func(schema.GroupKind) bool { return true }))
	} else {
		key.AddValue(manifest.Fingerprint(s.Watched(nil).ask(q)...))
	}
}

// ask is the only way to a set's objects.
func (s *Set) ask(q Question) []*manifest.Object {
	if s.questions != nil {
		s.questions.asked.LoadOrStore(q, true)
	}
	switch q.Form {
	case everything:
		return s.objects
	case oneObject:
		if i, ok := s.index[identity{q.Kind, q.Namespace, q.Name}]; ok {
			return s.objects[i : i+1]
		}
	case oneKind:
		return s.byKind[q.Kind]
	case oneGroup:
		return s.ofKinds(func(kind schema.GroupKind) bool { return kind.Group == q.Kind.Group })
	case someKinds:
		kinds := strings.Split(q.Name, "\n")
		return s.ofKinds(func(kind schema.GroupKind) bool { return slices.Contains(kinds, kind.String()) })
	case definition:
		if crd := s.crds[q.Kind]; crd != nil {
			return []*manifest.Object{crd}
		}
	case mentioning:
		words := strings.Split(q.Name, "\n")
		return slices.DeleteFunc(slices.Clone(s.byKind[q.Kind]), func(o *manifest.Object) bool {
			text := imagesAndLabels(o)
			return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
		})
	}
	return nil
}

func (s *Set) kinds(wanted func(schema.GroupKind) bool) (names []string) {
	for kind := range s.byKind {
		if wanted(kind) {
			names = append(names, kind.String())
		}
	}
	slices.Sort(names)
	return names
}

// ofKinds keeps the order of the set.
func (s *Set) ofKinds(wanted func(schema.GroupKind) bool) (found []*manifest.Object) {
	var positions []int
	for kind, ofKind := range s.positions {
		if wanted(kind) {
			positions = append(positions, ofKind...)
		}
	}
	slices.Sort(positions)
	for _, i := range positions {
		found = append(found, s.objects[i])
	}
	return found
}

func imagesAndLabels(workload *manifest.Object) string {
	texts := slices.Collect(maps.Values(workload.GetLabels()))
	value, _ := fieldpath.Keys("spec", "template", "spec", "containers").Get(workload.Object)
	containers, _ := value.([]any)
	for _, container := range containers {
		fields, _ := container.(map[string]any)
		image, _ := fields["image"].(string)
		texts = append(texts, image)
	}
	return strings.Join(texts, "\n")
}
