package source

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// ValuesWriter writes chart values into one place, and returns the files with
// that edit and the file that took it. The edits' paths are those of values. New
// files go into outDir.
type ValuesWriter func(files *workspace.Files, outDir string, edits []yamledit.Edit) (*workspace.Files, string, error)

// PatchWriter writes Kustomize patches into one place, and returns the files
// with them and the file that took them.
type PatchWriter func(files *workspace.Files, patches []Patch) (*workspace.Files, string, error)

// Patch is edits to one of an app's objects.
type Patch struct {
	Object *manifest.Object
	Edits  []yamledit.Edit
}

// CanPatch reports whether the app's route takes Kustomize patches.
func (a *App) CanPatch() bool { return len(a.PatchWriters) > 0 }

// Editable reports whether an object is text in one of the user's files, rather
// than a chart's output, standard input or a part of a fetched repository.
func Editable(object *manifest.Object) bool {
	return object.Origin.Line > 0 && IsUsers(object.Origin.File)
}

// Owns reports whether an object is Editable and the app's own, rather than a
// part of a base that other overlays may share.
func (a *App) Owns(object *manifest.Object) bool {
	return Editable(object) && (a.OverlayDir == "" || tree.Within(tree.Real(a.OverlayDir), tree.Real(object.Origin.File)))
}

// IsUsers reports whether a file's name is that of one on the user's disk.
func IsUsers(file string) bool { return file != workspace.Stdin && !strings.Contains(file, "://") }

// EditFile edits a file that holds one document, and makes it if need be.
func EditFile(files *workspace.Files, path string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	if !IsUsers(path) {
		return nil, "", fmt.Errorf("%q is not a file that can be written", path)
	}
	data, err := files.Read(path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		data, err = yamledit.Apply(data, yamledit.Locator{File: path}, edits)
	}
	if err != nil {
		return nil, "", fmt.Errorf("edit %q: %w", path, err)
	}
	return files.With(path, data), path, nil
}

// Overridden returns an error when an assignment would win over one of the edits.
func Overridden(release *helm.Release, edits []yamledit.Edit) error {
	for _, edit := range edits {
		if ref, ok := release.Overriding(edit.Path); ok {
			return fmt.Errorf("%s would override %s in any values file; take it out and run again", ref.Flag, edit.Path)
		}
	}
	return nil
}

// Below moves edits below a field.
func Below(field fieldpath.Path, edits []yamledit.Edit) []yamledit.Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Path = field.Join(edits[i].Path)
	}
	return edits
}

// Plain restates the edits' values as maps, lists and scalars.
func Plain(edits []yamledit.Edit) ([]yamledit.Edit, error) {
	edits = slices.Clone(edits)
	for i, edit := range edits {
		data, err := json.Marshal(edit.Value)
		if edits[i].Value = nil; err == nil {
			err = json.Unmarshal(data, &edits[i].Value)
		}
		if err != nil {
			return nil, fmt.Errorf("value for %s: %w", edit.Path, err)
		}
	}
	return edits, nil
}
