package proof

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
)

// changes lists a harm for each of an app's objects that differs in what none of its
// parts asks for. An app that cannot be rendered is harmed by any edit that reaches it.
func (t *trial) changes(ctx context.Context, app *source.App, twins map[*source.App]*source.App, parts []*route.Part) []*harm {
	twin, routes := twins[app], [][]result.Route{byEdit}
	in := ""
	if name := nameOf(app); name != "" {
		in = ", in " + name
	}
	switch {
	case twin == nil:
		return []*harm{{text: "the edit would remove an app" + in, routes: routes, app: app}}
	case unrendered(app) && len(parts) == 0:
		if app.NotDeployed == "" && t.reaches(app, twin) {
			return []*harm{{text: "the edit would reach " + cmp.Or(nameOf(app), "another input") + ", which cannot be rendered", routes: routes, app: app}}
		}
		return nil
	case slices.Equal(app.Objects, twin.Objects):
		return nil
	}
	var harms []*harm
	for _, d := range t.unrelated(ctx, app, twin, parts) {
		if len(harms) == 0 || harms[len(harms)-1].object != d.Object {
			harms = append(harms, &harm{"the edit would also change something else: " + d.Text + in, routes, app, d.Object})
		}
	}
	return harms
}

func unrendered(app *source.App) bool { return len(app.Objects) == 0 && app.Incomplete() }

// reaches reports whether the draft changes an app's declaration, or a file that it reads.
func (t *trial) reaches(app, twin *source.App) bool {
	if was, is := t.declaration(app), t.declaration(twin); was != nil && (is == nil || !reflect.DeepEqual(was.Object, is.Object)) {
		return true
	}
	read := t.readBy(app)
	return len(read[0][""])+len(read[1][""]) > 0 || slices.ContainsFunc(app.Reads, func(path string) bool {
		return t.writes().inFile[t.draft.Files.Real(path)] != nil
	})
}

// declaration finds the object that declares an app, or the set that generates it.
func (t *trial) declaration(app *source.App) *manifest.Object {
	by := app.DeployedBy
	if by == nil {
		return nil
	}
	if t.declared[by] == nil {
		t.declared[by] = map[[2]string]*manifest.Object{}
		for _, object := range by.Objects {
			t.declared[by][[2]string{object.GetKind(), object.GetName()}] = object
		}
	}
	if len(by.Objects) == 0 {
		return t.declaration(by)
	}
	return t.declared[by][[2]string{app.Kind, app.Name}]
}

// unrelated lists what differs in an app's objects without having been asked for.
func (t *trial) unrelated(ctx context.Context, before, after *source.App, parts []*route.Part) []setting.Unasked {
	// asked holds the paths that may change, and the parents that come and go with them.
	type field struct{ kind, name, namespace, path string }
	asked, parents := map[field]bool{}, map[field]bool{}
	namespace := func(o *manifest.Object) string { return cmp.Or(o.GetNamespace(), before.Namespace) }
	for _, part := range parts {
		if len(part.Writes) == 0 {
			return nil // a value that now takes effect goes wherever the chart puts it
		}
		writes := slices.Concat(part.Writes, part.Alike)
		if way := t.draft.Ways[part]; way != nil {
			writes = append(writes, way.Spills...)
		}
		for _, w := range writes {
			path := named(w.Path, w.Object)
			asked[field{w.Object.GetKind(), w.Object.Ref().Name, namespace(w.Object), path.String()}] = true
			for i := 1; i < len(path); i++ {
				parents[field{w.Object.GetKind(), w.Object.Ref().Name, namespace(w.Object), path[:i].String()}] = true
			}
		}
	}
	allowed := func(o *manifest.Object, path fieldpath.Path) bool {
		kind := o.GetKind()
		// A declaration is judged by the apps that it declares.
		if discover.Declares(o) && len(path) > 0 || before.Release == nil && kind == "ConfigMap" && t.holdsValues(o) {
			return true
		}
		for i := 1; i <= len(path); i++ {
			at := field{kind, o.Ref().Name, namespace(o), path[:i].String()}
			if asked[at] || i == len(path) && parents[at] {
				return true
			}
		}
		return false
	}
	if before.Release == nil {
		return setting.Unrelated(before.Objects, after.Objects, allowed)
	}
	return t.Router.Finder(before).Unrelated(ctx, before.Objects, after.Objects, allowed)
}

// holdsValues reports whether the draft writes values or variables into a ConfigMap, or
// into a file that one is generated from. The apps that read it are judged themselves.
func (t *trial) holdsValues(o *manifest.Object) bool {
	return o.Origin.Line == 0 || len(t.writes().inFile[t.draft.Files.Real(o.Origin.File)]) > 0
}

// named spells a path as differences are reported: list elements by their names.
func named(path fieldpath.Path, o *manifest.Object) fieldpath.Path {
	var out fieldpath.Path
	for _, step := range path {
		parent, _ := out.Get(o.Object)
		if list, _ := parent.([]any); step.Kind == fieldpath.ByIndex && step.Index < len(list) {
			out = out.Element(list, step.Index)
		} else {
			out = out.Join(fieldpath.Path{step})
		}
	}
	return out
}
