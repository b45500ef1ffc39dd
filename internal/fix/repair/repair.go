// Package repair finds the edits for faults that need no search: a value of the
// wrong type, a key repeated inside itself, and a quantity that an operator
// never settles on. What a value means is never changed.
package repair

import (
	"cmp"
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Repair is the edit for one finding.
type Repair struct {
	Finding result.Finding
	Subject result.Subject
	Part    *route.Part
	Edit    result.Edit
	// Uncovers says that the fault kept a value from taking effect, so that
	// mending it may change other objects and bring other findings to light.
	Uncovers bool
}

// Find lists the repairs for a run's findings.
func Find(ctx context.Context, files *workspace.Files, run *check.Run) []Repair {
	var repairs []Repair
	type mended struct {
		subject result.Subject
		path    string
		field   string
	}
	seen := map[mended]bool{}
	add := func(r Repair, ok bool) {
		if at := (mended{r.Subject, r.Finding.Path, r.Edit.Field}); ok && !seen[at] {
			seen[at], repairs = true, append(repairs, r)
		}
	}
	// The fields of a chart's output wait until its values have the right types.
	waiting := map[*source.App]bool{}
	holders := route.HoldersIn(run.Apps)
	for _, f := range run.Result.Findings {
		switch f.Stage {
		case result.StageValues:
			if r, ok := mistypedValue(files, run, f); ok {
				add(r, true)
				waiting[r.Part.App] = true
			}
		case result.StageCapacity:
			add(stuckRollout(holders, f))
		case result.StageQuantity:
			add(unsettled(ctx, holders, f))
		}
	}
	for _, pod := range run.Pods {
		for _, f := range pod.Result.Findings {
			if f.Stage == result.StageValidation && f.Severity == result.Error && !waiting[pod.App] {
				for _, r := range mistypedFields(ctx, files, pod, f) {
					add(r, true)
				}
			}
		}
	}
	slices.SortStableFunc(repairs, func(a, b Repair) int {
		x, y := a.Finding.Origin, b.Finding.Origin
		return cmp.Or(cmp.Compare(a.Subject.Cluster, b.Subject.Cluster), cmp.Compare(a.Subject.App, b.Subject.App), cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line))
	})
	return repairs
}

// replacing is the part that replaces one field of an object: in the chart value
// that it is a copy of, where there is one.
func replacing(ctx context.Context, app *source.App, object *manifest.Object, path fieldpath.Path, meant any) *route.Part {
	part := &route.Part{App: app, Writes: []route.Write{{Object: object, Edit: yamledit.Edit{Path: path, Value: meant}}}}
	if app.Release != nil && !app.Owns(object) {
		value, _ := path.Get(object.Object)
		if ref, ok := app.Release.Trace(ctx, object, path, value); ok {
			part.Values = valueEdits(app.Release, ref.Path, meant)
		}
	}
	return part
}

// valueEdits sets one chart value. A list is replaced whole, so one that is not
// yet among the user's structured values is restated.
func valueEdits(release *helm.Release, path fieldpath.Path, value any) []yamledit.Edit {
	i := slices.IndexFunc(path, func(s fieldpath.Step) bool { return s.Kind != fieldpath.ByKey })
	_, given := path[:max(i, 0)].Get(release.Values)
	if _, assigned := release.Overriding(path); i >= 0 && (!given || assigned) {
		if effective, err := release.Effective(); err == nil {
			list, _ := path[:i].Get(path.Set(effective, value))
			return []yamledit.Edit{{Path: path[:i], Value: list}}
		}
	}
	return []yamledit.Edit{{Path: path, Value: value}}
}
