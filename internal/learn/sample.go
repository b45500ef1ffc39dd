package learn

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
)

// sample is the examples of one thing, with the fields that may account for it.
type sample struct {
	examples []*example
	// paths start at object or item. Those most like the thing's name come first.
	paths []fieldpath.Path
	name  string
}

// unread names the parts of a resource from which nothing is learnt. They are large, or hold secrets.
var unread = regexp.MustCompile(`(?i)^(env|envFrom|args|command|volumeMounts|users|parameters|data)$|password|token`)

func newSample(examples []*example, name string) sample {
	found := map[string]fieldpath.Path{}
	var visit func(at fieldpath.Path, value any, skip fieldpath.Path)
	visit = func(at fieldpath.Path, value any, skip fieldpath.Path) {
		if slices.Equal(at, skip) {
			return
		}
		found[at.String()] = at
		for key, field := range mapAt(value) {
			if strings.EqualFold(key, "volumes") {
				found[at.Key(key).String()] = at.Key(key)
			} else if !unread.MatchString(key) && !strings.Contains(key, "${") {
				visit(at.Key(key), field, skip)
			}
		}
		for i, element := range listAt(value) {
			if i == 0 {
				visit(at.Index(0), element, skip)
			}
			if name := textAt(element, "name"); isContainerList(at) && name != "" && !strings.Contains(name, "${") {
				visit(at.Named(name), element, skip)
			}
		}
	}
	for _, e := range examples {
		visit(fieldpath.Keys("item"), e.given["item"], nil)
		visit(fieldpath.Keys("object", "spec"), get(e.given, "object", "spec"), fieldpath.Keys("object").Join(e.element.list))
		for _, part := range []string{"labels", "annotations"} {
			visit(fieldpath.Keys("object", "metadata", part), get(e.given, "object", "metadata", part), nil)
		}
	}
	s := sample{examples: examples}
	for _, text := range slices.Sorted(maps.Keys(found)) {
		s.paths = append(s.paths, found[text])
	}
	return s.about(name)
}

// about orders the paths for another thing.
func (s sample) about(name string) sample {
	rank := map[string]int{}
	for _, at := range s.paths {
		rank[at.String()] = len(at) - 100*likeness(at.String(), name)
		if isBound(at) {
			rank[at.String()] += 5
		}
		// What a group says of itself is a better account than what the whole resource says.
		if at[0].Key == "item" {
			rank[at.String()] -= 1000
		}
		// An element by its name is a better account than the first one.
		if slices.ContainsFunc(at, func(step fieldpath.Step) bool { return step.Kind == fieldpath.ByIndex }) {
			rank[at.String()] += 10
		}
	}
	s.name, s.paths = name, slices.Clone(s.paths)
	slices.SortStableFunc(s.paths, func(a, b fieldpath.Path) int { return rank[a.String()] - rank[b.String()] })
	return s
}

// isBound reports whether a field is only a limit to another, as minReplicas is.
func isBound(at fieldpath.Path) bool {
	return strings.HasPrefix(at[len(at)-1].Key, "min") || strings.HasPrefix(at[len(at)-1].Key, "max")
}

// only keeps some of the examples.
func (s sample) only(keep func(*example) bool) sample {
	s.examples = slices.DeleteFunc(slices.Clone(s.examples), func(e *example) bool { return !keep(e) })
	return s
}

// read gives the value of a path in the example, where empty counts as absent.
func (e *example) read(at fieldpath.Path) any {
	value, _ := at.Get(e.given)
	return orNil(value)
}

func orNil(value any) any {
	if v := reflect.ValueOf(value); value == "" || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0 {
		return nil
	}
	return value
}

// account says where a field of a pod comes from.
type account struct {
	// path is nil for a constant.
	path fieldpath.Path
	// fallback is the constant, or the template of what stands when the path is unset.
	fallback any
	// merges says that the path's value is laid over the fallback.
	merges bool
	// alwaysSet says that no example shows the fallback.
	alwaysSet bool
}

// constant gives the template that yields every example's value, if there is one.
func constant(examples []*example, value func(*example) any) (any, bool) {
	if len(examples) == 0 {
		return nil, true
	}
	first := examples[0]
	if severalOwners(examples) && !slices.ContainsFunc(examples, func(e *example) bool { return !reflect.DeepEqual(value(e), value(first)) }) {
		return mapText(value(first), literal), true
	}
	template := first.general(value(first))
	return template, !slices.ContainsFunc(examples, func(e *example) bool { return !reflect.DeepEqual(e.general(value(e)), template) })
}

// severalOwners reports whether the examples can tell their owner's name from a constant.
func severalOwners(examples []*example) bool {
	return slices.ContainsFunc(examples, func(e *example) bool { return e.owner.GetName() != examples[0].owner.GetName() })
}

// explain finds an account of a value that fits every example: the copy of the field that
// most of them set, or else a constant. named says which fields may be its source.
// Without any account, it gives the first example's value.
func (s sample) explain(value func(*example) any, named func(key string) bool) (best account, ok bool) {
	for _, at := range s.paths {
		if named(at[len(at)-1].Key) {
			if a, fits := s.copyOf(at, value); fits && (!ok || s.timesSet(at) > s.timesSet(best.path)) {
				best, ok = a, true
			}
		}
	}
	if !ok {
		best.fallback, ok = constant(s.examples, value)
	}
	return best, ok
}

// timesSet counts the examples that set a field.
func (s sample) timesSet(at fieldpath.Path) int {
	return len(s.only(func(e *example) bool { return e.read(at) != nil }).examples)
}

func (s sample) copyOf(at fieldpath.Path, value func(*example) any) (a account, ok bool) {
	var set, unset []*example
	for _, e := range s.examples {
		switch given := e.read(at); {
		case given == nil:
			unset = append(unset, e)
			continue
		case reflect.DeepEqual(given, value(e)):
		// An injected container that has all of the application's security context most likely has it by chance.
		case mapAt(given) != nil && !IsWorkload(e.owner) && reflect.DeepEqual(expr.Merge(value(e), given), value(e)):
			a.merges = true
		default:
			return a, false
		}
		set = append(set, e)
	}
	a.path, a.alwaysSet = at, len(unset) == 0
	if a.merges && a.alwaysSet {
		a.fallback, ok = constant(set, func(e *example) any { return beyond(value(e), e.read(at)) })
		return a, ok
	}
	a.fallback, ok = constant(unset, value)
	return a, ok && len(set) > 0 && (!a.merges || !slices.ContainsFunc(set, func(e *example) bool {
		return !reflect.DeepEqual(expr.Merge(value(unset[0]), e.read(at)), value(e))
	}))
}

// beyond returns what a map holds at any depth, and another does not.
func beyond(value, other any) map[string]any {
	rest := without(value, other)
	for key, field := range mapAt(value) {
		if mapAt(other, key) != nil {
			if inner := beyond(field, get(other, key)); len(inner) > 0 {
				rest[key] = inner
			}
		}
	}
	return rest
}

// without returns a map less the keys of another.
func without(value, other any) map[string]any {
	rest := maps.Clone(mapAt(value))
	maps.DeleteFunc(rest, func(key string, _ any) bool { return get(other, key) != nil })
	return rest
}
