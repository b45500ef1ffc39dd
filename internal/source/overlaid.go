package source

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Places returns the declaration once for each place that can take edits to it:
// first its own text, which other clusters may share, then the patches of what
// deploys it.
func (d *Declared) Places() []*Declared {
	places := []*Declared{d}
	if d.by == nil {
		return places
	}
	for _, overlay := range d.by.PatchWriters {
		place := *d
		place.overlay = overlay
		places = append(places, &place)
	}
	return places
}

// overlaid is the patch that a Draft's edits become.
type overlaid struct {
	Patch
	write PatchWriter
	// before are the files without the patch, and file is the one that holds it.
	before *workspace.Files
	file   string
}

// patch writes all edits so far as one patch.
func (d *Draft) patch(within fieldpath.Path, edits []yamledit.Edit) error {
	o := d.overlaid
	if len(within) > 0 {
		return fmt.Errorf("a patch to %s cannot change a part of the text in %s", o.Object.Ref(), within)
	}
	edits, err := Plain(edits)
	if err != nil {
		return err
	}
	content := d.text.Object.Object
	for _, edit := range edits {
		switch {
		case edit.Delete:
			content = edit.Path.Delete(content)
		case edit.Value == nil:
			return fmt.Errorf("a patch to %s cannot make %s null", o.Object.Ref(), edit.Path)
		default:
			content = edit.Path.Set(content, edit.Value)
		}
	}
	d.text.Object, o.Edits = d.text.Holding(content), slices.Concat(o.Edits, edits)
	d.Files, o.file, err = o.write(o.before, []Patch{o.Patch})
	return err
}
