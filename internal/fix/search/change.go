package search

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

// Change is what to do to one pod.
type Change struct {
	// Containers holds all of the pod's, changed or not.
	Containers []Container
	Fields     []Field
}

// Container is a container and what to do to its resources.
type Container struct {
	Name string
	// Path is its place in the pod.
	Path fieldpath.Path
	// Injected says that admission adds it, so that no template holds it.
	Injected bool
	// Own is what its template or injector gives it, and Admitted what it has
	// after admission. Both are from before the change.
	Own, Admitted size.Set
	Amounts       map[size.Key]Amount

	role    result.Role
	sources size.Sources
}

// Amount is a new value for one key, or its removal.
type Amount struct {
	size.Number
	Remove bool
	// Kept marks a request that takes the value of a limit that is removed.
	Kept bool

	// wanted amounts are the user's, and needed ones a quota's. One that follows
	// is a request that stays for as long as its limit changes, though a server
	// would default it.
	wanted, needed, follows bool
	// bound is the rule whose bound gave the value.
	bound tally.Rule
}

// Field is a new value for a placement field of the pod's spec.
type Field struct {
	Name string
	// Value is the whole field, and Added what a profile must hold to reach it.
	Value, Added any
	Source       string
	// Wanted says that the user asks for it.
	Wanted bool
}

// Empty reports whether the change does nothing.
func (ch Change) Empty() bool {
	return len(ch.Fields) == 0 && !slices.ContainsFunc(ch.Containers, func(c Container) bool { return len(c.Amounts) > 0 })
}

// each returns a copy of the change, with every container passed through update.
func (ch Change) each(update func(*Container)) Change {
	ch.Containers = slices.Clone(ch.Containers)
	for i := range ch.Containers {
		c := &ch.Containers[i]
		c.Amounts = maps.Clone(c.Amounts)
		update(c)
	}
	return ch
}

// fingerprint is the same for changes that give the same pod.
func (ch Change) fingerprint() string {
	var b strings.Builder
	for _, c := range ch.Containers {
		for _, key := range size.Keys(c.Amounts) {
			fmt.Fprintln(&b, c.Name, key, c.Amounts[key].Remove, size.Spell(c.Amounts[key].Value))
		}
	}
	for _, f := range ch.Fields {
		data, _ := json.Marshal(f.Value) // decoded JSON always encodes
		fmt.Fprintln(&b, f.Name, string(data))
	}
	return b.String()
}

// trial puts the change into a template. A forced one overrules admission.
func (ch Change) trial(template map[string]any, forced bool) check.Trial {
	for _, f := range ch.Fields {
		template = fieldpath.Keys("spec", f.Name).Set(template, f.Value)
	}
	for _, c := range ch.Containers {
		if !c.Injected {
			template = c.apply(template)
		}
	}
	return check.Trial{Template: template, Forced: forced, Late: func(pod map[string]any) map[string]any {
		for _, c := range ch.Containers {
			if c.Injected || forced {
				pod = c.apply(pod)
			}
			if c.Injected {
				pod = c.withoutCopiedRequests(pod)
			}
		}
		return pod
	}}
}

func (c *Container) apply(pod map[string]any) map[string]any {
	if _, present := c.Path.Get(pod); !present {
		return pod
	}
	for key, a := range c.Amounts {
		if at := c.Path.Join(key.Path()); a.Remove {
			pod = at.Delete(pod)
		} else {
			pod = at.Set(pod, size.Spell(a.Value))
		}
	}
	return pod
}

// withoutCopiedRequests drops each request that the server copied from a limit
// which has since changed, so that it copies the new one.
func (c *Container) withoutCopiedRequests(pod map[string]any) map[string]any {
	given := c.Given()
	for key := range c.Amounts {
		request := size.Request(key.Resource)
		_, hadLimit := c.Own[key]
		if _, own := given[request]; hadLimit && !own {
			pod = c.Path.Join(request.Path()).Delete(pod)
		}
	}
	return pod
}

// Edits lists what the change does.
func (ch Change) Edits() []edit.Edit {
	var edits []edit.Edit
	for _, f := range ch.Fields {
		edits = append(edits, edit.Edit{Path: fieldpath.Keys("spec", f.Name), Value: f.Value, Added: f.Added, Source: f.Source, Wanted: f.Wanted})
	}
	for _, c := range ch.Containers {
		for _, key := range size.Keys(c.Amounts) {
			edits = append(edits, c.edit(key))
		}
	}
	return edits
}

// lowCPULimit is the number of cores below which a copied limit is called out.
const lowCPULimit = 0.1

func (c *Container) edit(key size.Key) edit.Edit {
	a := c.Amounts[key]
	e := edit.Edit{Container: c.Name, Path: key.Path(), Remove: a.Remove, Source: a.Source, Guess: a.Guess, Wanted: a.wanted}
	if had, ok := c.Admitted[key]; ok {
		e.Old = size.Spell(had)
	}
	if a.Remove {
		return e
	}
	e.Value = size.Spell(a.Value)
	if key == size.Limit(corev1.ResourceMemory) && (a.Guess || a.Copy) {
		e.Risk, e.Comment = "a memory limit that is a guess or a copy of the request can kill its container", "podtailor: a copy of the request, not measured"
	}
	if a.Guess {
		e.Comment = "podtailor: a guess, not measured"
	}
	if key == size.Limit(corev1.ResourceCPU) && a.Copy && a.Value.AsApproximateFloat64() < lowCPULimit {
		e.Note = fmt.Sprintf("a CPU limit of %s throttles container %s hard; give it more with --size %s:limits.cpu=SIZE", e.Value, c.Name, c.Name)
	}
	return e
}

// Given is what the container is to be given, before admission.
func (c *Container) Given() size.Set {
	given := maps.Clone(c.Own)
	for key, a := range c.Amounts {
		if given[key] = a.Value; a.Remove {
			delete(given, key)
		}
	}
	return given
}
