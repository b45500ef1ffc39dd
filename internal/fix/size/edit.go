package size

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/quantity"
)

// lowCPULimit is the number of cores below which a copied limit is called out.
const lowCPULimit = 0.1

// Edit gives one key of a container a number, or removes it. admitted is what
// the container has now.
func Edit(container string, key quantity.Key, admitted Set, n Number, remove bool) edit.Edit {
	e := edit.Edit{Container: container, Path: key.Path(), Remove: remove, Source: n.Source, Guess: n.Guess}
	if had, ok := admitted[key]; ok {
		e.Old = Spell(had)
	}
	if remove {
		return e
	}
	e.Value = Spell(n.Value)
	if key == quantity.Limit(corev1.ResourceMemory) && (n.Guess || n.Copy) {
		e.Risk, e.Comment = "a memory limit that is a guess or a copy of the request can kill its container", "podtailor: a copy of the request, not measured"
	}
	if n.Guess {
		e.Comment = "podtailor: a guess, not measured"
	}
	if key == quantity.Limit(corev1.ResourceCPU) && n.Copy && n.Value.AsApproximateFloat64() < lowCPULimit {
		e.Note = fmt.Sprintf("a CPU limit of %s throttles container %s hard; give it more with --size %s:limits.cpu=SIZE", e.Value, container, container)
	}
	return e
}
