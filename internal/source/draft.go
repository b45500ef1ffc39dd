package source

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Draft is the text of a declared object while it is being edited.
type Draft struct {
	Files *workspace.Files
	text  Text
	// overlaid is set when the edits go into a patch, and text stays in memory.
	overlaid *overlaid
}

// Draft opens the strongest text that spells out the field at path. It reads
// the file again, since other edits may have moved the object.
func (d *Declared) Draft(files *workspace.Files, path fieldpath.Path) (*Draft, error) {
	if d.overlay != nil {
		return &Draft{Files: files, text: Text{Object: d.Object}, overlaid: &overlaid{Patch: Patch{Object: d.Object}, write: d.overlay, before: files}}, nil
	}
	draft := &Draft{Files: files, text: d.text(path)}
	if !Editable(draft.text.Object) {
		return nil, fmt.Errorf("%s comes from %s, which is not a manifest of yours to edit", d.Ref(), draft.File())
	}
	return draft, draft.reread()
}

// File is the file being edited.
func (d *Draft) File() string {
	if d.overlaid != nil {
		return d.overlaid.file
	}
	return d.text.Origin.File
}

// Get returns a field as the file now has it, or nil.
func (d *Draft) Get(path fieldpath.Path) any {
	value, _ := d.text.Prefix.Join(path).Get(d.text.Object.Object)
	return value
}

// Apply makes edits to the declared object.
func (d *Draft) Apply(edits ...yamledit.Edit) error { return d.apply(nil, Below(d.text.Prefix, edits)) }

// ApplyWithin makes edits to the YAML that a field holds as text.
func (d *Draft) ApplyWithin(field fieldpath.Path, edits []yamledit.Edit) error {
	return d.apply(d.text.Prefix.Join(field), edits)
}

func (d *Draft) apply(within fieldpath.Path, edits []yamledit.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	if d.overlaid != nil {
		return d.patch(within, edits)
	}
	data, err := d.Files.Read(d.File())
	if err == nil {
		at := yamledit.Locator{File: d.File(), Line: d.text.Origin.Line, Kind: d.text.GetKind(), Name: d.text.GetName(), Within: within}
		data, err = yamledit.Apply(data, at, edits)
	}
	if err != nil {
		return fmt.Errorf("edit %q: %w", d.File(), err)
	}
	d.Files = d.Files.With(d.File(), data)
	return d.reread()
}

func (d *Draft) reread() error {
	data, err := d.Files.Read(d.File())
	var objects []*manifest.Object
	if err == nil {
		objects, err = manifest.Read(d.File(), data)
	}
	if err != nil {
		return fmt.Errorf("read %q: %w", d.File(), err)
	}
	objects = slices.DeleteFunc(objects, func(o *manifest.Object) bool { return o.Ref() != d.text.Ref() })
	if len(objects) == 0 {
		return fmt.Errorf("%s is no longer in %q", d.text.Ref(), d.File())
	}
	distance := func(o *manifest.Object) int {
		return max(o.Origin.Line-d.text.Origin.Line, d.text.Origin.Line-o.Origin.Line)
	}
	d.text.Object = slices.MinFunc(objects, func(a, b *manifest.Object) int { return distance(a) - distance(b) })
	return nil
}
