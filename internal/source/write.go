package source

import (
	"context"
	"fmt"
	"math"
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

// Writer says what to edit in order to make some edits in one place: to a chart's
// values, or to an object. It changes nothing itself, so that the edits of many
// apps to one file can be made at once, on the lines that were read.
type Writer func(edits []yamledit.Edit) ([]Write, error)

// Write is edits to a text in one of the user's files, or else to an object that
// a template makes.
type Write struct {
	yamledit.Target
	// Name is that of the object which the edits are about. With none, they are about
	// whatever reads the file.
	Name string
	// InBase marks a base that the app has an overlay for. It is edited only on
	// behalf of all its readers.
	InBase bool

	// Template makes Object. Package setting finds the values that do what the edits say.
	Template *Template
	Object   *manifest.Object
}

// Template makes objects from values: a chart, an ApplicationSet's template, or a
// text with Flux's variables.
type Template struct {
	// Name is for messages.
	Name string
	// App is set for a chart. Any other has the objects that it makes of Values.
	App     *App
	Objects []*manifest.Object
	Values  map[string]any
	Render  func(ctx context.Context, values map[string]any) ([]*manifest.Object, error)
	// Write takes edits to the values.
	Write Writer
}

// PatchWriter says what to edit in order to add Kustomize patches in one place.
type PatchWriter func(patches []Patch) ([]Write, error)

// Patch is edits to one of an app's objects.
type Patch struct {
	Object *manifest.Object
	Edits  []yamledit.Edit
}

// End is the position at which an edit appends to a list, however many others do.
const End = math.MaxInt32

// CanPatch reports whether the app's route takes Kustomize patches.
func (a *App) CanPatch() bool { return len(a.PatchWriters) > 0 }

// PatchesMiss reports whether an object is a hook that the route's patches never see.
func (a *App) PatchesMiss(object *manifest.Object) bool {
	return a.LeavesHooks && Annotation(object, "helm.sh/hook") != ""
}

// Patchers are the app's PatchWriters for one object.
func (a *App) Patchers(object *manifest.Object) []Writer {
	if a.PatchesMiss(object) {
		return nil
	}
	var writers []Writer
	for _, patch := range a.PatchWriters {
		writers = append(writers, func(edits []yamledit.Edit) ([]Write, error) { return patch([]Patch{{object, edits}}) })
	}
	return writers
}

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

// FileWriter edits a file that holds one document, and makes it if need be.
func FileWriter(path string) Writer {
	return func(edits []yamledit.Edit) ([]Write, error) {
		if !IsUsers(path) {
			return nil, fmt.Errorf("%q is not a file that can be written", path)
		}
		return []Write{{Target: yamledit.Target{At: yamledit.Locator{File: path}, Edits: edits}}}, nil
	}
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

// IsNull reports whether an edit writes a null, which takes away a chart's default.
func IsNull(edit yamledit.Edit) bool { return edit.Value == nil && !edit.Delete }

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

// Edited returns content after an edit.
func Edited(content map[string]any, edit yamledit.Edit) map[string]any {
	if edit.Delete {
		return edit.Path.Delete(content)
	}
	return edit.Path.Set(content, edit.Value)
}

// Differences divides an edit that restates a list or a map into the edits of what
// differs from old, so that the rest stays as the user spelled it.
func Differences(edit yamledit.Edit, old any) []yamledit.Edit {
	var sets, deletes []yamledit.Edit
	for _, below := range fieldpath.Changed(old, edit.Value) {
		value, present := below.Get(edit.Value)
		part := yamledit.Edit{Path: edit.Path.Join(below), Value: value, Delete: !present, Comment: edit.Comment}
		if present {
			sets = append(sets, part)
		} else {
			deletes = append(deletes, part)
		}
	}
	slices.Reverse(deletes) // removing an element moves those after it
	return append(sets, deletes...)
}

// ListAbove is the outermost list that a path leads through, or else the whole path.
// Neither Helm nor a patch to a custom resource merges lists.
func ListAbove(path fieldpath.Path) fieldpath.Path {
	if i := slices.IndexFunc(path, func(s fieldpath.Step) bool { return s.Kind != fieldpath.ByKey }); i >= 0 {
		return path[:i]
	}
	return path
}
