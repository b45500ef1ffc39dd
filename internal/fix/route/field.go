package route

import (
	"cmp"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

func isEditable(p *Part) bool {
	return len(p.Writes) > 0 && !slices.ContainsFunc(p.Writes, func(w Write) bool { return !p.App.Owns(w.Object) })
}

// writeFields edits from the end of each file, so that no object moves before
// its turn.
func (d *Draft) writeFields(parts []*Part) {
	slices.SortStableFunc(parts, func(a, b *Part) int {
		return cmp.Compare(b.Writes[0].Object.Origin.Line, a.Writes[0].Object.Origin.Line)
	})
	d.writeObjects(parts, result.RouteField, editObject)
}

func editObject(_ *source.App, files *workspace.Files, o *manifest.Object, edits []yamledit.Edit) (*workspace.Files, string, error) {
	file := o.Origin.File
	data, err := files.Read(file)
	if err == nil {
		data, err = yamledit.Apply(data, yamledit.Locator{File: file, Line: o.Origin.Line, Kind: o.GetKind(), Name: o.GetName()}, edits)
	}
	if err != nil {
		return nil, "", fmt.Errorf("edit %q: %w", file, err)
	}
	return files.With(file, data), file, nil
}

func (d *Draft) writePatches(parts []*Part) {
	d.writeObjects(parts, result.RoutePatch, (*source.App).AddPatch)
}

type objectWriter func(*source.App, *workspace.Files, *manifest.Object, []yamledit.Edit) (*workspace.Files, string, error)

// writeObjects writes all parts of one object together.
func (d *Draft) writeObjects(parts []*Part, route result.Route, write objectWriter) {
	type identity struct {
		app *source.App
		ref result.Ref
	}
	for _, group := range grouped(parts, func(p *Part) identity { return identity{p.App, p.Writes[0].Object.Ref()} }) {
		var writes []Write
		for _, p := range group {
			writes = append(writes, p.Writes...)
		}
		files, file := d.Files, ""
		var err error
		for _, writes := range grouped(writes, func(w Write) result.Ref { return w.Object.Ref() }) {
			var edits []yamledit.Edit
			for _, w := range writes {
				// Pods that share a setting each ask for it, and a list element must go only once.
				if !w.Delete || !slices.ContainsFunc(edits, func(e yamledit.Edit) bool { return e.Delete && slices.Equal(e.Path, w.Path) }) {
					edits = append(edits, w.Edit)
				}
			}
			if files, file, err = write(group[0].App, files, writes[0].Object, edits); err != nil {
				break
			}
		}
		for _, p := range group {
			way := d.Ways[p]
			if err != nil {
				way.pass(err.Error())
				continue
			}
			var paths []fieldpath.Path
			for _, w := range p.Writes {
				paths = append(paths, w.Path)
			}
			d.Files, way.Route, way.File, way.Path = files, route, file, settingAt(paths)
			if route == result.RouteField && slices.Contains(paths[0], fieldpath.Step{Key: "annotations"}) {
				way.Route = result.RouteAnnotation
			}
		}
	}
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
