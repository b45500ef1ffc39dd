package source

import (
	"fmt"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Layer is one of the places that a release's values are merged from.
type Layer struct {
	// Name is for messages.
	Name   string
	Values func() map[string]any
	// Write is nil for a place that is not the user's to edit.
	Write Writer
}

// FileLayer is a values file. One that is encrypted takes no edit.
func FileLayer(name string, data []byte) Layer {
	layer := Layer{Name: name, Values: sync.OnceValue(func() map[string]any {
		values, _ := helm.ParseValues(data) // the release was rendered with them
		return values
	})}
	if IsUsers(name) && !workspace.Encrypted(data) {
		layer.Write = FileWriter(name)
	}
	return layer
}

// Parsed gives a Layer values that are already read.
func Parsed(values map[string]any) func() map[string]any {
	return func() map[string]any { return values }
}

// Layers are the places of one release's values, the strongest last.
type Layers []Layer

// LastWritable is the position of the strongest layer that takes edits, or -1.
func (layers Layers) LastWritable() int {
	for i, layer := range slices.Backward(layers) {
		if layer.Write != nil {
			return i
		}
	}
	return -1
}

// Into returns the two writers of one layer. The first takes a value away on the
// line that sets it, in whichever layer. The second leaves the other layers alone,
// since other apps may read them, and overrides them.
func (layers Layers) Into(own int) []Writer {
	return []Writer{
		func(edits []yamledit.Edit) ([]Write, error) { return layers.write(own, true, edits) },
		func(edits []yamledit.Edit) ([]Write, error) { return layers.write(own, false, edits) },
	}
}

func (layers Layers) write(own int, anyLayer bool, edits []yamledit.Edit) ([]Write, error) {
	byLayer := make([][]yamledit.Edit, len(layers))
	open := func(i int) bool { return i == own || anyLayer && layers[i].Write != nil }
	for _, edit := range edits {
		list := ListAbove(edit.Path)
		stating := layers.stating(list)
		to := own
		if len(stating) > 0 {
			to = stating[len(stating)-1]
		}
		switch inList := len(list) < len(edit.Path); {
		case to > own && !open(to):
			return nil, fmt.Errorf("%s sets %s, and would override %s", layers[to].Name, list, layers[own].Name)
		case inList && !open(to):
			whole, _ := list.Get(layers[to].Values())
			byLayer[own], to = append(byLayer[own], yamledit.Edit{Path: list, Value: whole}), own
		case inList:
		case edit.Delete && !slices.ContainsFunc(stating, func(i int) bool { return !open(i) }):
			for _, i := range slices.DeleteFunc(stating, func(i int) bool { return i == own }) {
				byLayer[i] = append(byLayer[i], edit)
			}
			to = own
		case edit.Delete:
			edit.Delete, to = false, max(to, own)
		case !IsNull(edit) || !open(to):
			to = max(to, own)
		}
		byLayer[to] = append(byLayer[to], edit)
	}
	var writes []Write
	for i, edits := range slices.Backward(byLayer) {
		if len(edits) > 0 {
			more, err := layers[i].Write(edits)
			if err != nil {
				return nil, err
			}
			writes = append(writes, more...)
		}
	}
	return writes, nil
}

// stating lists the layers that hold a path.
func (layers Layers) stating(path fieldpath.Path) []int {
	var found []int
	for i, layer := range layers {
		if _, holds := path.Get(layer.Values()); holds {
			found = append(found, i)
		}
	}
	return found
}
