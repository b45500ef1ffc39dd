package flux

import (
	"fmt"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// writer edits a HelmRelease in one of its places.
type writer struct {
	source.Declared
	valuesFrom []valuesReference
}

// setValues writes into the inline values, which beat those of valuesFrom. Where
// an overlay's patch restates them, that is the text edited.
func (w writer) setValues(files *workspace.Files, _ string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	declared := w.Declared
	for _, edit := range edits {
		for _, from := range w.valuesFrom {
			if target := helm.Target(from.TargetPath); len(target) > 1 && edit.Path.HasPrefix(target) {
				return nil, "", fmt.Errorf("the targetPath from %s %s would override %s", from.Kind, from.Name, edit.Path)
			}
		}
		if edit.Value == nil && !edit.Delete {
			// In a patch a null removes the key, and so never reaches the chart.
			declared.Texts = w.Texts[:1]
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

// addPatches adds to the last post-renderer, so that they see what the others made.
func (w writer) addPatches(files *workspace.Files, patches []source.Patch) (*workspace.Files, string, error) {
	at := fieldpath.Keys("spec", "postRenderers")
	draft, err := w.Draft(files, at)
	if err != nil {
		return nil, "", err
	}
	renderers, _ := draft.Get(at).([]any)
	list := at.Index(max(len(renderers)-1, 0)).Key("kustomize", "patches")
	edits, err := kustomize.AppendPatches(list, draft.Get(list), patches)
	if err == nil {
		err = draft.Apply(edits...)
	}
	return draft.Files, draft.File(), err
}
