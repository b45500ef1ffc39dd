package explain

import (
	"cmp"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// objectField is a field of an object among the inputs or the rules.
type objectField struct {
	// app is nil for an object among the rules.
	app    *source.App
	object *manifest.Object
	path   fieldpath.Path
}

func (p objectField) value() any {
	value, _ := p.path.Get(p.object.Object)
	return value
}

// rendered returns the object as its chart renders it, before any patch, or nil
// when it comes from no chart.
func (p objectField) rendered() *manifest.Object {
	if p.app == nil || p.app.Release == nil {
		return nil
	}
	for _, o := range p.app.Release.Objects {
		if o.Origin == p.object.Origin && o.GetKind() == p.object.GetKind() && o.Ref().Name == p.object.Ref().Name {
			return o
		}
	}
	return nil
}

// control is what decides a container's resources, or one field of a pod.
type control struct {
	// places are the strongest first.
	places []objectField
	// known is what the catalogue says. It is nil when no producer is at work.
	known *result.Setting
}

// controlOf takes a container with a path within it, or none and a path within the pod.
func (e *explainer) controlOf(pod *check.Pod, container string, field fieldpath.Path) control {
	i := slices.IndexFunc(pod.Result.Containers, func(c result.Container) bool { return c.Name == container })
	if pod.Spawned == nil && (i < 0 || pod.Result.Containers[i].AddedBy == "") {
		at := predict.TemplatePath(pod.Owner.GetKind())
		if i >= 0 {
			at = at.Join(pod.Result.Containers[i].Path())
		}
		return control{places: []objectField{{pod.App, pod.Owner, at.Join(field)}}}
	}
	given := pod.Settings(container)
	out := control{known: given.Describe(container, field)}
	for _, at := range given.Locations(container, field) {
		if found, ok := e.objectField(pod, at); ok {
			out.places = append(out.places, found)
		}
	}
	if len(out.places) == 0 && (out.known == nil || out.known.Route != result.RouteNone) {
		maker := cmp.Or(pod.Admitted.AddedBy[container], pod.Result.MadeBy)
		out.known = &result.Setting{Route: result.RouteNone, Note: "it is made by " + maker + ", and no setting for it is known"}
	}
	return out
}

// objectField finds a place of the catalogue's in the inputs. A field of an injected
// pod is in its owner: in the template, or wherever the operator takes
// annotations.
func (e *explainer) objectField(pod *check.Pod, at settings.Location) (objectField, bool) {
	annotations := fieldpath.Keys("metadata", "annotations")
	switch {
	case at.Object == nil && pod.Spawned == nil:
		return objectField{pod.App, pod.Owner, predict.TemplatePath(pod.Owner.GetKind()).Join(at.Path)}, true
	case at.Object == nil:
		outer := pod.Spawned.Settings.Locations("", settings.Annotations)
		if len(outer) == 0 || outer[0].Object == nil || !at.Path.HasPrefix(annotations) {
			return objectField{}, false
		}
		return e.objectField(pod, settings.Location{Object: outer[0].Object, Path: outer[0].Path.Join(at.Path[len(annotations):])})
	case at.Object.Ref() == pod.Owner.Ref():
		// The producer saw the owner as admission left it.
		return objectField{pod.App, pod.Owner, at.Path}, true
	}
	app := e.apps[identity{pod.App.Cluster, at.Object.Ref(), at.Object.Origin}]
	app.Complete()
	return objectField{app, at.Object, at.Path}, true
}
