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
)

// setting tells where a user changes what a control decides: at the strongest
// place that they can reach.
func (e *explainer) setting(ctx context.Context, c control) *result.Setting {
	if len(c.places) == 0 {
		return c.known
	}
	for i, at := range c.places {
		if at.rendered() == nil {
			return inFile(at, c.known, i == 0)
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
	if first.app.CanPatch() {
		return &result.Setting{Route: result.RoutePatch, Path: first.path.String(), File: first.app.Origin.File, Note: note + ", so it takes a patch"}
	}
	return &result.Setting{Route: result.RouteNone, Note: note}
}

// inValues words a chart value. The values of further places that lie beside it,
// one for each flag or key, widen it to the map that holds them all.
func (e *explainer) inValues(ctx context.Context, value fieldpath.Path, places []place, known *result.Setting) *result.Setting {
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
	// Without a values file, this is the one that fix would make.
	file := cmp.Or(first.app.Origin.File, "values.yaml")
	return &result.Setting{Route: result.RouteValue, Path: value.String(), File: file, Note: strings.Join(notes, "; ")}
}

// inFile words a field of an object that no chart renders.
func inFile(at place, known *result.Setting, isFirst bool) *result.Setting {
	s := &result.Setting{Route: result.RouteField, Path: at.path.String()}
	if known != nil && isFirst {
		s.Note = known.Note
	}
	if n := len(at.path); n > 1 && at.path[n-2].Key == "annotations" {
		s.Route = result.RouteAnnotation
	}
	switch {
	case at.app != nil && at.app.CanPatch() && !at.app.Owns(at.object):
		s.Route, s.File = result.RoutePatch, at.app.Origin.File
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
