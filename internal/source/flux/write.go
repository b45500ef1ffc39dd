package flux

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/yamledit"
)

// addWriters gives the app the ways to edit its values and its post-renderers. The
// inline values beat those of valuesFrom, but a ConfigMap of values comes first
// where that is what the user keeps them in.
func (h *release) addWriters() {
	at := fieldpath.Keys("spec", "values")
	for i, place := range h.Places() {
		write := place.Writer(at)
		layers := append(slices.Clip(h.layers), source.Layer{Name: h.Ref().String(), Values: source.Parsed(h.spec.Values), Write: func(edits []yamledit.Edit) ([]source.Write, error) {
			return write(source.Below(at, edits))
		}})
		writers := layers.Into(len(h.layers))
		if last := h.layers.LastWritable(); i == 0 && last >= 0 {
			referenced, inline := layers.Into(last)[0], writers[0]
			writers = slices.Insert(writers, 0, func(edits []yamledit.Edit) ([]source.Write, error) {
				if slices.ContainsFunc(edits, func(e yamledit.Edit) bool {
					return h.spec.Values[e.Path[0].Key] != nil || len(h.spec.Values) > 0 && layers[last].Values()[e.Path[0].Key] == nil
				}) {
					return inline(edits)
				}
				return referenced(edits)
			})
		}
		for _, write := range writers {
			h.app.ValuesWriters = append(h.app.ValuesWriters, h.unlessAssigned(write))
		}
		h.app.PatchWriters = append(h.app.PatchWriters, postRendererWriter(place))
	}
}

// unlessAssigned refuses the edits that a targetPath would win over.
func (h *release) unlessAssigned(write source.Writer) source.Writer {
	return func(edits []yamledit.Edit) ([]source.Write, error) {
		for _, edit := range edits {
			for _, from := range h.spec.ValuesFrom {
				if target := helm.Target(from.TargetPath); len(target) > 1 && edit.Path.HasPrefix(target) {
					return nil, fmt.Errorf("the targetPath from %s %s would override %s", from.Kind, from.Name, edit.Path)
				}
			}
		}
		return write(edits)
	}
}

// referencedLayer is the values in one key of a ConfigMap or a Secret. A Secret is never edited.
func (h *release) referencedLayer(ref reference, key, text string, values map[string]any) source.Layer {
	layer := source.Layer{Name: ref.String(), Values: source.Parsed(values)}
	held := h.Pool.Declare(h.Declared, ref.Kind, ref.Namespace, ref.Name)
	switch {
	case ref.Kind == "Secret":
	case source.Editable(held.Object):
		layer.Write = func(edits []yamledit.Edit) ([]source.Write, error) {
			draft := held.Places()[0].Draft(nil)
			draft.ApplyWithin(fieldpath.Keys("data", key), edits)
			return draft.Writes()
		}
	default:
		if file := held.GeneratedFrom(h.Home, text); file != "" {
			layer.Write = source.FileWriter(file)
		}
	}
	return layer
}

// postRendererWriter adds to the last post-renderer, so that a patch sees what the others made.
func postRendererWriter(place source.Place) source.PatchWriter {
	return func(patches []source.Patch) ([]source.Write, error) {
		at := fieldpath.Keys("spec", "postRenderers")
		draft := place.Draft(at)
		renderers, _ := draft.Get(at).([]any)
		edits, err := kustomize.AppendPatches(at.Index(max(len(renderers)-1, 0)).Key("kustomize", "patches"), patches)
		if err != nil {
			return nil, err
		}
		draft.Apply(edits...)
		return draft.Writes()
	}
}
