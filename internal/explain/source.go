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
)

// sourceAt tells who wrote the value at a place.
func (e *explainer) sourceAt(ctx context.Context, at place) result.Source {
	rendered := at.rendered()
	if rendered == nil {
		object := at.object
		if at.app != nil {
			object = lastToSpell(at)
		}
		return result.Source{From: result.FromFile, Path: at.path.String(), Origin: object.Locate(at.path)}
	}
	if before, _ := at.path.Get(rendered.Object); !reflect.DeepEqual(before, at.value()) {
		return result.Source{From: result.FromFile, By: "a patch", Path: at.path.String(), Origin: at.app.Origin}
	}
	if value, ok := e.finders[at.app].Source(ctx, at.object, at.path); ok {
		if ref, ok := at.app.Release.Where(value); ok {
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

// lastToSpell returns the outermost Kustomize patch that gives a place its value,
// else the object itself.
func lastToSpell(at place) *manifest.Object {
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
