package route

import (
	"errors"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Part is the smallest piece of a change that takes one route: the edits to
// one field of a container or a pod, or one faulty value.
type Part struct {
	// App holds the objects of Writes, which make the change.
	App    *source.App
	Writes []Write
	// Values make the change through the chart, when they are already known.
	Values []yamledit.Edit
	// Alike are further places that may change with it.
	Alike []Write

	// Pod and Edits are set for a change to a pod, and Container for one to a container.
	Pod       *check.Pod
	Container string
	Edits     []edit.Edit
	// Optional parts are worth a setting but no profile, nor a word if they fail.
	Optional bool

	// early says that the pod's owner is refused, before any pod is made.
	early bool
	// unset says why there are no Writes.
	unset  string
	closed map[result.Route]string
}

// Write is an edit within an object.
type Write struct {
	Object *manifest.Object
	yamledit.Edit
	inner *settings.Inner
}

// Close rules out one route for the part.
func (p *Part) Close(route result.Route, why string) {
	if p.closed == nil {
		p.closed = map[result.Route]string{}
	}
	if route == result.RouteAnnotation {
		route = result.RouteField
	}
	p.closed[route] = why
}

// Field is the field of the container or pod that the edits lie in.
func (p *Part) Field() fieldpath.Path { return p.Edits[0].Field() }

// Parts divides the edits that turn a pod into the expected one. holders knows
// all that was checked with it.
func Parts(holders Holders, pod, expected *check.Pod, edits []edit.Edit) []*Part {
	var ofPod, ofContainers []*Part
	_, isTest := pod.App.Hook(pod.Owner)
	for _, edits := range result.GroupBy(edits, func(e edit.Edit) [2]string { return [2]string{e.Container, e.Field().String()} }) {
		p := &Part{
			App: pod.App, Pod: pod, Container: edits[0].Container, Edits: edits,
			Optional: isTest && pod.Result.Verdict == result.Fits, early: len(ownerErrors(expected)) < len(ownerErrors(pod)),
		}
		writes, err := p.settingWrites()
		if err == nil {
			err = p.place(holders, writes)
		}
		if err != nil {
			p.Writes, p.unset = nil, err.Error()
		}
		if slices.ContainsFunc(p.Writes, func(w Write) bool { return p.App.PatchesMiss(w.Object) }) {
			p.Close(result.RoutePatch, "this version of Flux does not pass hooks through postRenderers")
		}
		if p.Container == "" {
			ofPod = append(ofPod, p)
		} else {
			ofContainers = append(ofContainers, p)
		}
	}
	// The pod's fields go first: one may bring the list that a container is then set in.
	parts := slices.Concat(ofPod, ofContainers)
	if len(parts) == 1 && parts[0].early {
		parts[0].Close(result.RouteProfile, ownerRefused(pod))
	}
	return parts
}

// ownerErrors lists the errors on the objects that lead to a pod.
func ownerErrors(pod *check.Pod) []result.Finding {
	return slices.DeleteFunc(slices.Clone(pod.Result.Findings), func(f result.Finding) bool {
		return f.Severity != result.Error || f.Object.Kind == "" || f.Object.Kind == "Pod"
	})
}

func ownerRefused(pod *check.Pod) string {
	return fmt.Sprintf("the %s itself is refused, so no pod would reach podtailor's webhook", ownerErrors(pod)[0].Object.Kind)
}

// place finds the object and the app of each write.
func (p *Part) place(holders Holders, writes []settings.Write) error {
	pod, annotations := p.Pod, fieldpath.Keys("metadata", "annotations")
	for i, w := range writes {
		switch {
		case w.Object != nil:
		case pod.Spawned == nil:
			w.Object, w.Path = pod.Owner, predict.TemplatePath(pod.Owner.GetKind()).Join(w.Path)
		default:
			outer := pod.Spawned.Settings.Locations("", settings.Annotations)
			if len(outer) == 0 || !w.Path.HasPrefix(annotations) {
				return fmt.Errorf("%s has no setting for the pod's %s", pod.Spawned.MadeBy, w.Path)
			}
			w.Object, w.Path = outer[0].Object, outer[0].Path.Join(w.Path[len(annotations):])
		}
		app, object := pod.App, pod.Owner
		if w.Object.Ref() != object.Ref() {
			if app, object = holders.Find(pod.Result.Cluster, pod.App.Name, w.Object.Ref()); app == nil {
				return fmt.Errorf("its setting is %s in %s, which is not among the inputs", w.Path, w.Object.Ref())
			}
		}
		if i > 0 && app != p.App {
			return errors.New("its settings lie in more than one app")
		}
		p.App = app
		p.Writes = append(p.Writes, Write{object, yamledit.Edit{Path: w.Path, Value: w.Value, Delete: w.Delete, Comment: p.comment(w)}, w.Inner})
	}
	return nil
}
