package explain

import (
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// place is a field of an object among the inputs or the rules.
type place struct {
	// app is nil for an object among the rules.
	app    *source.App
	object *manifest.Object
	path   fieldpath.Path
}

func (p place) value() any {
	value, _ := p.path.Get(p.object.Object)
	return value
}

// rendered returns the object as its chart renders it, before any patch, or nil
// when it comes from no chart.
func (p place) rendered() *manifest.Object {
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
	places []place
	// known is what the catalogue says. It is nil when no producer is at work.
	known *result.Setting
}

func (e *explainer) ofContainer(pod *check.Pod, c result.Container) control {
	if pod.Spawned == nil && c.AddedBy == "" {
		path := predict.TemplatePath(pod.Owner.GetKind()).Join(containerPath(c)).Key("resources")
		return control{places: []place{{pod.App, pod.Owner, path}}}
	}
	given := pod.Settings(c.Name)
	out := control{known: given.Describe(c.Name, settings.Resources)}
	for _, at := range given.Locations(c.Name, settings.Resources) {
		if found, ok := e.place(pod, at); ok {
			out.places = append(out.places, found)
		}
	}
	if len(out.places) == 0 && (out.known == nil || out.known.Route != result.RouteNone) {
		maker := pod.Admitted.AddedBy[c.Name]
		if maker == "" {
			maker = pod.Result.MadeBy
		}
		out.known = &result.Setting{Route: result.RouteNone, Note: "it is made by " + maker + ", and no setting for it is known"}
	}
	return out
}

func (e *explainer) ofField(pod *check.Pod, field string) control {
	if pod.Spawned == nil {
		return control{places: []place{{pod.App, pod.Owner, predict.TemplatePath(pod.Owner.GetKind()).Key("spec", field)}}}
	}
	out := control{known: pod.Spawned.Settings.Describe("", fieldpath.Keys("spec", field))}
	for _, at := range pod.Spawned.Settings.Locations("", fieldpath.Keys("spec", field)) {
		if found, ok := e.place(pod, at); ok {
			out.places = []place{found}
		}
	}
	if out.known == nil {
		out.known = &result.Setting{Route: result.RouteNone, Note: "it is made by " + pod.Result.MadeBy + ", and no setting for it is known"}
	}
	return out
}

// place finds a place of the catalogue's in the inputs. A field of an injected
// pod is in its owner: in the template, or wherever the operator takes
// annotations.
func (e *explainer) place(pod *check.Pod, at settings.Location) (place, bool) {
	annotations := fieldpath.Keys("metadata", "annotations")
	switch {
	case at.Object == nil && pod.Spawned == nil:
		return place{pod.App, pod.Owner, predict.TemplatePath(pod.Owner.GetKind()).Join(at.Path)}, true
	case at.Object == nil:
		outer := pod.Spawned.Settings.Locations("", settings.Annotations)
		if len(outer) == 0 || outer[0].Object == nil || !at.Path.HasPrefix(annotations) {
			return place{}, false
		}
		return e.place(pod, settings.Location{Object: outer[0].Object, Path: outer[0].Path.Join(at.Path[len(annotations):])})
	case at.Object.Ref() == pod.Owner.Ref():
		// The producer saw the owner as admission left it.
		return place{pod.App, pod.Owner, at.Path}, true
	}
	return place{e.apps[identity{pod.App.Cluster, at.Object.Ref(), at.Object.Origin}], at.Object, at.Path}, true
}

func containerPath(c result.Container) fieldpath.Path {
	if c.Role == result.Regular {
		return fieldpath.Keys("spec", "containers").Named(c.Name)
	}
	return fieldpath.Keys("spec", "initContainers").Named(c.Name)
}
