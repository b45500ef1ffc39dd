package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// setting tells where a user changes what a control decides: at the strongest
// place that they can reach.
func (e *explainer) setting(ctx context.Context, c control) *result.Setting {
	if len(c.places) == 0 {
		return c.known
	}
	for i, at := range c.places {
		if at.rendered() == nil {
			return e.inFile(ctx, at, c.known, i == 0)
		}
		if value, ok := e.finders[at.app].Locate(ctx, at.object, at.path); ok {
			return e.inValues(ctx, value, c.places[i:], c.known)
		}
	}
	first := c.places[0]
	note := "the chart has no value for it"
	if c.known != nil {
		note = fmt.Sprintf("no value of the chart reaches %s of %s", first.path, first.object.Ref())
	}
	if w, ok := e.firstWrite(ctx, first.app.Patchers(first.object), anyEdit(first.path)); ok {
		return &result.Setting{Route: result.RoutePatch, Path: first.path.String(), File: w.At.File, Note: note + ", so it takes a patch"}
	}
	return &result.Setting{Route: result.RouteNone, Note: note}
}

// inValues words a chart value. The values of further places that lie beside it,
// one for each flag or key, widen it to the map that holds them all.
func (e *explainer) inValues(ctx context.Context, value fieldpath.Path, places []objectField, known *result.Setting) *result.Setting {
	first := places[0]
	var notes []string
	if i := slices.IndexFunc(value, func(s fieldpath.Step) bool { return s.Key == "resources" }); i >= 0 && i < len(value)-1 {
		for _, at := range places[1:] {
			if at.object != first.object {
				continue
			}
			if other, ok := e.finders[at.app].Locate(ctx, at.object, at.path); ok && other.HasPrefix(value[:i+1]) && !other.HasPrefix(value) {
				value = value[:i+1]
			}
		}
	}
	// A producer's note is about its own fields, so it holds only for a value
	// that is one of them.
	if known != nil && known.Note != "" && value[len(value)-1] == first.path[len(first.path)-1] {
		notes = append(notes, known.Note)
	}
	if ref, ok := first.app.Release.Overriding(value); ok {
		notes = append(notes, ref.Flag+" wins over a values file here")
	}
	w, ok := e.valueWrite(ctx, first.app, anyEdit(value))
	switch {
	case !ok && source.IsUsers(first.app.Origin.File) && first.app.Origin.Line > 0, !ok && first.app.DeployedBy == nil:
		w.At.File = cmp.Or(first.app.Origin.File, "values.yaml")
	case !ok:
		note := fmt.Sprintf("the chart has the value %s, but no file of yours passes it on to %s %s", value, first.app.Kind, first.app.Name)
		return &result.Setting{Route: result.RouteNone, Note: note}
	case w.Object != nil:
		value = w.Edits[len(w.Edits)-1].Path // that of the template above the app
	}
	return &result.Setting{Route: result.RouteValue, Path: value.String(), File: w.At.File, Note: strings.Join(notes, "; ")}
}

func anyEdit(path fieldpath.Path) yamledit.Edit { return yamledit.Edit{Path: path, Value: "a value"} }

// valueEdit is an edit to one app's values, which many containers may ask about.
type valueEdit struct {
	app     *source.App
	path    string
	removes bool
}

// valueWrite is firstWrite for an app's values.
func (e *explainer) valueWrite(ctx context.Context, app *source.App, edit yamledit.Edit) (source.Write, bool) {
	w, _ := e.valueWrites.Get(valueEdit{app, edit.Path.String(), edit.Delete}, func() (source.Write, error) {
		w, _ := e.firstWrite(ctx, app.ValuesWriters, edit)
		return w, nil
	})
	return w, w.At.File != ""
}

// firstWrite finds where fix would first try to make an edit for one app alone.
func (e *explainer) firstWrite(ctx context.Context, writers []source.Writer, edit yamledit.Edit) (source.Write, bool) {
	for _, write := range writers {
		writes, err := write([]yamledit.Edit{edit})
		if err == nil {
			writes, err = e.templates.ToFiles(ctx, writes)
		}
		if err == nil && len(writes) > 0 && !writes[0].InBase {
			return writes[0], true
		}
	}
	return source.Write{}, false
}

// inFile words a field of an object that no chart renders.
func (e *explainer) inFile(ctx context.Context, at objectField, known *result.Setting, isFirst bool) *result.Setting {
	s := &result.Setting{Route: result.RouteField, Path: at.path.String()}
	if known != nil && isFirst {
		s.Note = known.Note
	}
	if n := len(at.path); n > 1 && at.path[n-2].Key == "annotations" {
		s.Route = result.RouteAnnotation
	}
	switch {
	case at.app != nil && at.app.CanPatch() && !at.app.Owns(at.object):
		w, _ := e.firstWrite(ctx, at.app.Patchers(at.object), anyEdit(at.path))
		s.Route, s.File = result.RoutePatch, w.At.File
	case source.IsUsers(at.object.Origin.File):
		s.File = at.object.Origin.File
	}
	return s
}

// noteShared warns of a chart value that sets several containers.
func noteShared(controls []control, containers []*result.Container) {
	type value struct {
		app  *source.App
		path string
	}
	sharers := map[value][]*result.Container{}
	for i, c := range containers {
		if c.Setting.Route == result.RouteValue {
			key := value{controls[i].places[0].app, c.Setting.Path}
			sharers[key] = append(sharers[key], c)
		}
	}
	for _, group := range sharers {
		for _, c := range group {
			if len(group) > 1 {
				c.Setting.Note = strings.TrimPrefix(fmt.Sprintf("%s; it sets %d containers", c.Setting.Note, len(group)), "; ")
			}
		}
	}
}
