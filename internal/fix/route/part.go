package route

import (
	"errors"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/search"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Part is the smallest piece of a change that takes one route: a container's
// resources, a placement field, or one faulty value.
type Part struct {
	// App holds the objects of Writes, which make the change.
	App    *source.App
	Writes []Write
	// Values make the change through the chart, when they are already known.
	Values []yamledit.Edit
	// Alike are further places that may change with it.
	Alike []Write

	// Pod is set, with Container or Field, for what a profile can do.
	Pod       *check.Pod
	Container *search.Container
	Field     *search.Field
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

// Parts divides the answer for a pod. holders knows all that was checked with it.
func Parts(holders Holders, pod *check.Pod, answer search.Answer) []*Part {
	var parts []*Part
	add := func(p *Part, writes []settings.Write, err error) {
		_, isTest := pod.App.Hook(pod.Owner)
		p.Pod, p.App, p.Optional = pod, pod.App, isTest && pod.Result.Verdict == result.Fits
		p.early = len(ownerErrors(answer.Expected)) < len(ownerErrors(pod))
		if err == nil {
			err = p.place(holders, writes)
		}
		if err != nil {
			p.Writes, p.unset = nil, err.Error()
		}
		parts = append(parts, p)
	}
	// Fields go first: one may bring the list that a container is then set in.
	for i := range answer.Change.Fields {
		f := &answer.Change.Fields[i]
		if pod.Spawned == nil {
			add(&Part{Field: f}, []settings.Write{{Path: fieldpath.Keys("spec", f.Name), Value: f.Value}}, nil)
		} else {
			writes, err := pod.Spawned.Settings.PlanField(settings.Field(f.Name), f.Value)
			add(&Part{Field: f}, writes, err)
		}
	}
	for i := range answer.Change.Containers {
		if c := &answer.Change.Containers[i]; len(c.Amounts) > 0 {
			writes, err := containerWrites(pod, c)
			add(&Part{Container: c}, writes, err)
		}
	}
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

// containerWrites gives writes with no object for those within the pod's template.
func containerWrites(pod *check.Pod, c *search.Container) ([]settings.Write, error) {
	switch {
	case c.Injected:
		// In the admitted pod, the container itself would pass for one of its settings.
		return pod.Cluster.Catalogue.InjectedSettings(pod.Admitted.AddedBy[c.Name], pod.Submitted).Plan(c.Name, c.Given().Requirements())
	case pod.Spawned != nil:
		return pod.Spawned.Settings.Plan(c.Name, c.Given().Requirements())
	}
	var writes []settings.Write
	for _, key := range size.Keys(c.Amounts) {
		w := settings.Write{Path: c.Path.Join(key.Path()), Delete: c.Amounts[key].Remove}
		if !w.Delete {
			w.Value = size.Spell(c.Amounts[key].Value)
		}
		writes = append(writes, w)
	}
	return writes, nil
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
			place, ok := pod.Spawned.Settings.FieldLocation(settings.Annotations)
			if !ok || !w.Path.HasPrefix(annotations) {
				return fmt.Errorf("%s has no setting for the pod's %s", pod.Spawned.MadeBy, w.Path)
			}
			w.Object, w.Path = place.Object, place.Path.Join(w.Path[len(annotations):])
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
		p.Writes = append(p.Writes, Write{object, yamledit.Edit{Path: w.Path, Value: w.Value, Delete: w.Delete, Comment: p.comment(w)}})
	}
	return nil
}
