package route

import (
	"context"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// moveToDefaults makes an edit once, in the values.yaml of the repository's own chart,
// where several apps need it and it changes no other.
func (r *Router) moveToDefaults(ctx context.Context, requests []*request) {
	for _, group := range result.GroupBy(requests, func(q *request) string { return r.chartDir(q.app) }) {
		if len(group) < 2 {
			continue
		}
		release := group[0].app.Release
		file := release.Source.Path("values.yaml")
		if !source.IsOwnChart(release) || r.ownValues[r.files.Real(file)] || !r.Scope.KnowsReaders(file) {
			continue
		}
		if r.ReadElsewhere != nil && r.ReadElsewhere(file) {
			continue
		}
		shared := r.sharedEdits(ctx, group)
		for _, q := range group {
			var own, moved []yamledit.Edit
			for _, edit := range q.edits {
				if _, isShared := shared[spell(edit)]; !isShared || !movable(q.app, edit) {
					own = append(own, edit)
					continue
				}
				// With the default gone, a value of the app's own needs no null.
				if states(q.app, edit) {
					own = append(own, yamledit.Edit{Path: edit.Path, Delete: true})
				}
				moved = append(moved, edit)
			}
			if q.edits = own; len(moved) > 0 {
				q.defaults, _ = source.DefaultsWriter(release)(moved) // the chart is the user's own
			}
		}
	}
}

func (r *Router) chartDir(app *source.App) string {
	if app.Release == nil || app.Release.Source.Dir == "" {
		return ""
	}
	return r.files.Real(app.Release.Source.Dir)
}

// movable reports whether the defaults can make an edit for an app.
func movable(app *source.App, edit yamledit.Edit) bool {
	return !edit.Delete && len(source.ListAbove(edit.Path)) == len(edit.Path) && (source.IsNull(edit) || !states(app, edit))
}

func states(app *source.App, edit yamledit.Edit) bool {
	_, given := edit.Path.Get(app.Release.Values)
	return given
}

// sharedEdits finds the edits that several apps of one chart ask for, and that make no
// difference to the others.
func (r *Router) sharedEdits(ctx context.Context, group []*request) map[string]yamledit.Edit {
	shared, askers, asks := map[string]yamledit.Edit{}, map[string][]*source.App{}, map[*source.App]map[string]bool{}
	for _, q := range group {
		asks[q.app] = map[string]bool{}
		for _, edit := range q.edits {
			if key := spell(edit); movable(q.app, edit) {
				if asks[q.app][key], askers[key] = true, append(askers[key], q.app); len(askers[key]) > 1 {
					shared[key] = edit
				}
			}
		}
	}
	maps.DeleteFunc(shared, func(key string, edit yamledit.Edit) bool {
		return !source.IsNull(edit) && r.shareValues(askers[key], edit)
	})
	dir := r.chartDir(group[0].app)
	for _, app := range r.readers(dir) {
		unasked := slices.DeleteFunc(slices.Sorted(maps.Keys(shared)), func(key string) bool { return asks[app][key] || states(app, shared[key]) })
		if len(unasked) == 0 || r.indifferent(ctx, app, unasked, shared) {
			continue
		}
		for _, key := range unasked {
			if len(unasked) == 1 || !r.indifferent(ctx, app, []string{key}, shared) {
				delete(shared, key)
			}
		}
	}
	return shared
}

// shareValues reports whether some apps' own values take an edit in one place, such as
// a values file that they all read. That is as small, and nearer to them.
func (r *Router) shareValues(apps []*source.App, edit yamledit.Edit) bool {
	place := ""
	for _, app := range apps {
		writes, err := app.ValuesWriters[0]([]yamledit.Edit{edit})
		if err != nil || len(writes) != 1 || writes[0].Template != nil || place != "" && place != r.identity(writes[0]) {
			return false
		}
		place = r.identity(writes[0])
	}
	return true
}

// readers lists the apps that are rendered from the chart in a directory.
func (r *Router) readers(dir string) []*source.App {
	if r.byChart == nil {
		r.byChart = map[string][]*source.App{}
		for _, app := range r.Apps {
			r.byChart[r.chartDir(app)] = append(r.byChart[r.chartDir(app)], app)
		}
	}
	return r.byChart[dir]
}

// indifferent reports whether an app renders the same with some edits to its values.
func (r *Router) indifferent(ctx context.Context, app *source.App, keys []string, edits map[string]yamledit.Edit) bool {
	c := r.chart(app)
	same, _ := c.indifference.Get(strings.Join(keys, "\n"), func() (bool, error) {
		values := app.Release.Values
		for _, key := range keys {
			values = source.Edited(values, edits[key])
		}
		objects, err := app.Release.Probe(ctx, values)
		return err == nil && len(c.finder.Unrelated(ctx, app.Release.Objects, objects, nil)) == 0, nil
	})
	return same
}
