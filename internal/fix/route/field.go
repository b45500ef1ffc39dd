package route

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

func isEditable(p *Part) bool {
	return len(p.Writes) > 0 && !slices.ContainsFunc(p.Writes, func(w Write) bool { return !p.App.Owns(w.Object) })
}

// writeFields edits each file once, for all parts. One that has an object which
// cannot be edited is left out whole.
func (d *Draft) writeFields(parts []*Part) {
	files, failed := editFiles(d.Files, writesOf(parts))
	if len(failed) > 0 {
		d.writeFields(slices.DeleteFunc(parts, func(p *Part) bool {
			i := slices.IndexFunc(p.Writes, func(w Write) bool { return failed[textOf(w)] != nil })
			if i >= 0 {
				d.Ways[p].pass(failed[textOf(p.Writes[i])].Error())
			}
			return i >= 0
		}))
		return
	}
	d.Files = files
	for _, p := range parts {
		route := result.RouteField
		if slices.Contains(p.Writes[0].Path, fieldpath.Step{Key: "annotations"}) {
			route = result.RouteAnnotation
		}
		d.took(p, route, p.Writes[len(p.Writes)-1].Object.Origin.File)
	}
}

// objectText is where an object is written. JSON may have many on one line.
type objectText struct {
	result.Origin
	kind, name string
}

func textOf(w Write) objectText {
	return objectText{w.Object.Origin, w.Object.GetKind(), w.Object.GetName()}
}

func editFiles(files *workspace.Files, writes []Write) (*workspace.Files, map[objectText]error) {
	failed := map[objectText]error{}
	// Two names may lead to one file, whose lines move only once.
	for _, writes := range grouped(writes, func(w Write) string { return tree.Real(w.Object.Origin.File) }) {
		file, objects := writes[0].Object.Origin.File, grouped(writes, textOf)
		targets := make([]yamledit.Target, len(objects))
		for i, writes := range objects {
			at := textOf(writes[0])
			targets[i] = yamledit.Target{At: yamledit.Locator{File: file, Line: at.Line, Kind: at.kind, Name: at.name}, Edits: editsOf(writes)}
		}
		data, _ := files.Read(file) // its objects were read from it
		data, errs := yamledit.ApplyAll(data, targets)
		for i, err := range errs {
			failed[textOf(objects[i][0])] = fmt.Errorf("edit %q: %w", file, err)
		}
		files = files.With(file, data)
	}
	return files, failed
}

// writePatches writes one patch for all parts of an object.
func (r *Router) writePatches(d *Draft, parts []*Part) {
	for _, group := range grouped(parts, func(p *Part) *source.App { return p.App }) {
		var patches []source.Patch
		for _, writes := range grouped(writesOf(group), func(w Write) result.Ref { return w.Object.Ref() }) {
			patches = append(patches, source.Patch{Object: writes[0].Object, Edits: editsOf(writes)})
		}
		place := r.place(d, group, result.RoutePatch)
		files, file, err := group[0].App.PatchWriters[place](d.Files, patches)
		for _, p := range group {
			if err != nil {
				d.Ways[p].pass(err.Error())
			} else {
				d.Files, d.Ways[p].place = files, place
				d.took(p, result.RoutePatch, file)
			}
		}
	}
}

func writesOf(parts []*Part) []Write {
	var writes []Write
	for _, p := range parts {
		writes = append(writes, p.Writes...)
	}
	return writes
}

// editsOf lists the edits to one object.
func editsOf(writes []Write) []yamledit.Edit {
	var edits []yamledit.Edit
	for _, w := range writes {
		// Pods that share a setting each ask for it, and a list element must go only once.
		if !w.Delete || !slices.ContainsFunc(edits, func(e yamledit.Edit) bool { return e.Delete && slices.Equal(e.Path, w.Path) }) {
			edits = append(edits, w.Edit)
		}
	}
	return edits
}

func (d *Draft) took(p *Part, route result.Route, file string) {
	var paths []fieldpath.Path
	for _, w := range p.Writes {
		paths = append(paths, w.Path)
	}
	way := d.Ways[p]
	way.Route, way.File, way.Path = route, file, settingAt(paths)
}

// settingAt names the setting that holds some paths: what they have in common.
func settingAt(paths []fieldpath.Path) string {
	if len(paths) == 0 {
		return ""
	}
	common := paths[0]
	for _, path := range paths[1:] {
		for !path.HasPrefix(common) {
			common = common[:len(common)-1]
		}
	}
	if len(common) == 0 {
		common = paths[0]
	}
	return common.String()
}
