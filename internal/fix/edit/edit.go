// Package edit is the unit of a fix: one field of one pod, its new value, and
// where that value came from. Remedies make edits. Routes and the proof take
// them, and need not know what the field means.
package edit

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Edit gives one field a new value, or removes it.
type Edit struct {
	// Container is empty for a field of the pod.
	Container string
	// Path starts at the container, as in resources.limits.cpu, or else at the
	// pod, as in spec.tolerations.
	Path fieldpath.Path
	// Value is the whole new value, as decoded JSON.
	Value  any
	Remove bool
	// Added is the part of Value that is new, for an edit that extends a list or a map.
	Added any
	// Old is the value that the edit replaces in the admitted pod, if there is one.
	Old any

	// Source says where the value came from.
	Source string
	// Guess marks a value that nothing of the user's or the cluster's backs.
	Guess bool
	// Risk says what could break. An edit with one is written only with --accept-guesses.
	Risk string
	// Wanted marks what the user asks for, whether or not a rule does.
	Wanted bool
	// Comment stands beside the value in the file, and Note beside the fix in the report.
	Comment, Note string
}

// Field is the part of the container or pod that the edit lies in, and that one
// setting controls: resources, or spec.tolerations.
func (e Edit) Field() fieldpath.Path {
	if e.Container != "" {
		return e.Path[:1]
	}
	return e.Path[:2]
}

// Name is the edit's path as people say it: limits.cpu, or tolerations.
func (e Edit) Name() string {
	if len(e.Path) > 1 && slices.Contains([]string{"resources", "spec"}, e.Path[0].Key) {
		return e.Path[1:].String()
	}
	return e.Path.String()
}

// New is what the edit brings: the added part of the value, or else all of it.
func (e Edit) New() any {
	if e.Added != nil {
		return e.Added
	}
	return e.Value
}

// In returns the edit's path within a pod or a pod template. It reports false
// when that has no such container.
func (e Edit) In(pod map[string]any) (fieldpath.Path, bool) {
	at, found := Container(pod, e.Container)
	return at.Join(e.Path), found
}

// Get returns what a pod or a pod template has at the edit's path, or nil.
func (e Edit) Get(pod map[string]any) any {
	at, _ := e.In(pod)
	value, _ := at.Get(pod)
	return value
}

// SameField reports whether two edits are to the same path of the same container.
func (e Edit) SameField(other Edit) bool {
	return e.Container == other.Container && slices.Equal(e.Path, other.Path)
}

// Fingerprint is the same for lists of edits that give the same pod in the same way.
func Fingerprint(edits []Edit) string {
	var b strings.Builder
	for _, e := range edits {
		fmt.Fprintln(&b, e.Container, e.Path, e.Remove, e.Value)
	}
	return b.String()
}

// Container returns the path of a container within a pod or a pod template, and
// the empty path for the empty name.
func Container(pod map[string]any, name string) (at fieldpath.Path, found bool) {
	if name == "" {
		return nil, true
	}
	for _, list := range []string{"initContainers", "containers"} {
		at = fieldpath.Keys("spec", list).Named(name)
		if _, found = at.Get(pod); found {
			break
		}
	}
	return at, found
}

// Apply returns a pod or a pod template with the edits made, except those to
// containers that it lacks. The original is unchanged.
func Apply(pod map[string]any, edits []Edit) map[string]any {
	for _, e := range edits {
		switch at, found := e.In(pod); {
		case !found:
		case e.Remove:
			pod = at.Delete(pod)
		default:
			pod = at.Set(pod, e.Value)
		}
	}
	return pod
}
