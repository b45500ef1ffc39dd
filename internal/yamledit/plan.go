package yamledit

import (
	"fmt"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// action is what a step does at its path.
type action int

const (
	replace action = iota
	insert
	remove
)

// step is one change. Its path has keys and positions only, all as they are
// before any step. An insertion into a list has a list of elements as its value.
type step struct {
	action action
	path   fieldpath.Path
	value  any
}

// identity is the same for equal steps.
func (s step) identity() string { return fmt.Sprint(s.action, s.path, jsonText(s.value)) }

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
	old, fresh := newQueue(from), newQueue(to)
	// Partners at the end are set aside, or a repeated element would pair with the wrong one.
	head := 0
	for head < min(len(from), len(to)) && old.marks[head] == fresh.marks[head] {
		head++
	}
	for min(old.left(), fresh.left()) > head && old.marks[old.left()-1] == fresh.marks[fresh.left()-1] {
		i := old.dropLast()
		steps = plan(steps, at.Index(i), from[i], to[fresh.dropLast()])
	}
	var added []any
	flush := func() {
		if len(added) > 0 {
			steps, added = append(steps, step{insert, at.Index(old.next), added}), nil
		}
	}
	for old.left() > 0 || fresh.left() > 0 {
		paired := old.left() > 0 && fresh.left() > 0 && (old.head() == fresh.head() || old.left() == fresh.left() && nameOf(from[old.next]) == "")
		switch {
		case !paired && (fresh.left() == 0 || old.left() > 1 && old.holds[fresh.head()] > 0 && fresh.holds[old.head()] == 0):
			flush()
			steps = append(steps, step{remove, at.Index(old.pop()), nil})
		case !paired && (old.left() == 0 || fresh.left() > old.left() && fresh.holds[old.head()] > 0):
			added = append(added, to[fresh.pop()])
		default:
			flush()
			i := old.pop()
			steps = plan(steps, at.Index(i), from[i], to[fresh.pop()])
		}
	}
	flush()
	return steps
}

// queue is what is left of a list. Partners have the same mark: their name, or
// else all of their content.
type queue struct {
	marks []string
	next  int
	holds map[string]int
}

func newQueue(list []any) *queue {
	q := &queue{holds: map[string]int{}}
	for _, element := range list {
		mark := "name " + nameOf(element)
		if nameOf(element) == "" {
			mark = jsonText(element)
		}
		q.marks = append(q.marks, mark)
		q.holds[mark]++
	}
	return q
}

func (q *queue) left() int { return len(q.marks) - q.next }

func (q *queue) head() string { return q.marks[q.next] }

// pop returns the position of the element that it takes.
func (q *queue) pop() int {
	q.holds[q.head()]--
	q.next++
	return q.next - 1
}

// dropLast is pop from the other end.
func (q *queue) dropLast() int {
	last := len(q.marks) - 1
	q.holds[q.marks[last]]--
	q.marks = q.marks[:last]
	return last
}

func nameOf(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}
