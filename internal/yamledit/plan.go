package yamledit

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// action is what a step does at its path.
type action int

const (
	replace action = iota
	insert
	remove
)

// step is one change that a single splice makes. Its path has keys and
// positions only, and holds once the steps before it are made.
type step struct {
	action action
	path   fieldpath.Path
	value  any
}

// scope is the path of the value whose text a step may change.
func (s step) scope() fieldpath.Path {
	if s.action == replace {
		return s.path
	}
	return s.path[:len(s.path)-1]
}

// independent picks the steps whose scope overlaps that of no earlier one. The
// first step is always among them.
func independent(steps []step) (now, later []step) {
	scopes, aboveScopes := map[string]bool{}, map[string]bool{}
	for _, s := range steps {
		scope := s.scope()
		overlaps := aboveScopes[scope.String()]
		for depth := range len(scope) + 1 {
			prefix := scope[:depth].String()
			overlaps, aboveScopes[prefix] = overlaps || scopes[prefix], true
		}
		if scopes[scope.String()] = true; overlaps {
			later = append(later, s)
		} else {
			now = append(now, s)
		}
	}
	return now, later
}

// plan appends the smallest steps that turn one value into another.
func plan(steps []step, at fieldpath.Path, from, to any) []step {
	if equal(from, to) {
		return steps
	}
	oldMap, _ := from.(map[string]any)
	newMap, isMap := to.(map[string]any)
	oldList, _ := from.([]any)
	newList, isList := to.([]any)
	switch {
	case len(oldMap) > 0 && isMap:
		return planMap(steps, at, oldMap, newMap)
	case len(oldList) > 0 && isList:
		return planList(steps, at, oldList, newList)
	}
	return append(steps, step{replace, at, to})
}

func planMap(steps []step, at fieldpath.Path, from, to map[string]any) []step {
	for _, key := range orderedKeys(to) {
		if old, ok := from[key]; ok {
			steps = plan(steps, at.Key(key), old, to[key])
		} else {
			steps = append(steps, step{insert, at.Key(key), to[key]})
		}
	}
	for _, key := range orderedKeys(from) {
		if _, ok := to[key]; !ok {
			steps = append(steps, step{remove, at.Key(key), nil})
		}
	}
	return steps
}

// planList pairs elements in order, and lets go of or adds one where the next
// two do not belong together and one of them has its partner further on.
func planList(steps []step, at fieldpath.Path, from, to []any) []step {
	hasPartner := func(list []any, element any) bool {
		return slices.ContainsFunc(list, func(other any) bool { return same(element, other) })
	}
	for i := 0; len(from) > 0 || len(to) > 0; {
		paired := len(from) > 0 && len(to) > 0 && (same(from[0], to[0]) || len(from) == len(to) && nameOf(from[0]) == "")
		switch {
		case !paired && (len(to) == 0 || len(from) > 1 && hasPartner(from[1:], to[0]) && !hasPartner(to, from[0])):
			steps, from = append(steps, step{remove, at.Index(i), nil}), from[1:]
		case !paired && (len(from) == 0 || len(to) > len(from) && hasPartner(to[1:], from[0])):
			steps, to, i = append(steps, step{insert, at.Index(i), to[0]}), to[1:], i+1
		default:
			steps, from, to, i = plan(steps, at.Index(i), from[0], to[0]), from[1:], to[1:], i+1
		}
	}
	return steps
}

func same(a, b any) bool { return nameOf(a) != "" && nameOf(a) == nameOf(b) || equal(a, b) }

func nameOf(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}
