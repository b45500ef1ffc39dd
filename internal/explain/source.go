package explain

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// sourceAt tells who wrote the value at a place.
func (e *explainer) sourceAt(ctx context.Context, at objectField) result.Source {
	rendered := at.rendered()
	if rendered == nil {
		object := at.object
		if at.app != nil {
			object = lastToSpell(at)
		}
		return result.Source{From: result.FromFile, Path: at.path.String(), Origin: object.Locate(at.path)}
	}
	if before, _ := at.path.Get(rendered.Object); !reflect.DeepEqual(before, at.value()) {
		if at.app.Origin.Line == 0 {
			return result.Source{From: result.FromTemplate, By: "a patch", Origin: at.app.Origin}
		}
		return result.Source{From: result.FromFile, By: "a patch", Path: at.path.String(), Origin: at.app.Origin}
	}
	if value, ok := e.finders[at.app].Source(ctx, at.object, at.path); ok {
		if ref, ok := at.app.Release.Where(value); ok {
			if !ref.Default && ref.Origin.File != "" && ref.Origin.Line == 0 && at.app.DeployedBy != nil {
				return e.sourceAbove(ctx, at.app, value, ref.Origin)
			}
			s := result.Source{From: result.FromFile, By: ref.Flag, Path: value.String(), Origin: ref.Origin}
			if ref.Default {
				s.From = result.FromChartDefault
			} else if ref.Flag != "" {
				s.From = result.FromFlag
			}
			return s
		}
	}
	return result.Source{From: result.FromTemplate, Origin: at.object.Origin}
}

// sourceAbove tells who wrote a value that a template, such as a root chart's, hands to an app.
func (e *explainer) sourceAbove(ctx context.Context, app *source.App, value fieldpath.Path, template result.Origin) result.Source {
	if w, ok := e.valueWrite(ctx, app, yamledit.Edit{Path: value, Delete: true}); ok && w.Object != nil {
		path := w.Edits[len(w.Edits)-1].Path
		for by := app.DeployedBy; by != nil; by = by.DeployedBy {
			if by.Release == nil {
				continue
			}
			if ref, ok := by.Release.Where(path); ok && ref.Origin.Line > 0 {
				return result.Source{From: result.FromFile, Path: path.String(), Origin: ref.Origin}
			}
		}
		return result.Source{From: result.FromFile, Path: path.String(), Origin: result.Origin{File: w.At.File, Line: w.At.Line}}
	}
	return result.Source{From: result.FromTemplate, Origin: template}
}

// lastToSpell returns the outermost Kustomize patch that gives a place its value,
// else the object itself.
func lastToSpell(at objectField) *manifest.Object {
	for built, layers := range at.app.Overlays {
		if built.Origin != at.object.Origin || built.InNamespace(at.app.Namespace).Ref() != at.object.InNamespace(at.app.Namespace).Ref() {
			continue
		}
		for _, layer := range slices.Backward(layers) {
			if value, _ := at.path.Get(layer.Object); value != nil {
				return layer
			}
		}
	}
	return at.object
}

// changers lists who changed a field of the pod, or anything in it, in order.
func changers(pod *check.Pod, field fieldpath.Path) []string {
	var by []string
	for _, change := range pod.Result.Changes {
		// A change to the pod's owner has the template's path before the field's.
		if slices.ContainsFunc(change.Fields, func(changed string) bool {
			_, rest, ok := strings.Cut("."+changed, "."+field.String())
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}) && !slices.Contains(by, change.By) {
			by = append(by, change.By)
		}
	}
	return by
}
