package flux

import (
	"fmt"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// setValues writes into the inline values, which beat those of valuesFrom. Where
// an overlay's patch restates them, that is the text edited.
func (h *release) setValues(files *workspace.Files, _ string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	declared := h.Declared
	for _, edit := range edits {
		for _, from := range h.spec.ValuesFrom {
			if target := helm.Target(from.TargetPath); len(target) > 1 && edit.Path.HasPrefix(target) {
				return nil, "", fmt.Errorf("the targetPath from %s %s would override %s", from.Kind, from.Name, edit.Path)
			}
		}
		if edit.Value == nil && !edit.Delete {
			// In a patch a null removes the key, and so never reaches the chart.
			declared = &source.Declared{Object: h.Object, Texts: h.Texts[:1]}
		}
	}
	at := fieldpath.Keys("spec", "values")
	draft, err := declared.Draft(files, at)
	if err != nil {
		return nil, "", err
	}
	err = draft.Apply(source.Below(at, edits)...)
	return draft.Files, draft.File(), err
}

// addPatch adds to the last post-renderer, so that the patch sees what the others made.
func (h *release) addPatch(files *workspace.Files, object *manifest.Object, edits []yamledit.Edit) (*workspace.Files, string, error) {
	at := fieldpath.Keys("spec", "postRenderers")
	draft, err := h.Draft(files, at)
	if err != nil {
		return nil, "", err
	}
	renderers, _ := draft.Get(at).([]any)
	patches := at.Index(max(len(renderers)-1, 0)).Key("kustomize", "patches")
	edit, err := kustomize.AppendPatch(patches, draft.Get(patches), object, edits)
	if err == nil {
		err = draft.Apply(edit)
	}
	return draft.Files, draft.File(), err
}
