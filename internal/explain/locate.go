package explain

import (
	"context"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// Refusals adds to each error that stands where the refused values are written,
// and points it at the first such line of the user's. The blamed containers get
// their settings. It renders no chart whose pods fit.
func Refusals(ctx context.Context, run *check.Run) error {
	asked := slices.DeleteFunc(slices.Clone(run.Pods), func(pod *check.Pod) bool { return !result.Has(pod.Result.Findings, result.Error) })
	for _, f := range heavyFields(run) {
		asked = append(asked, f.pod)
	}
	if err := check.Complete(ctx, asked); err != nil || len(asked) == 0 {
		return err
	}
	e, err := withSettings(ctx, run, func(pod *check.Pod) bool { return pod.Result.Blames() }, askedFields(ctx, run))
	if err != nil {
		return err
	}
	var others []control
	var theirFindings []*result.Finding
	keys := refusedKeys{}
	for _, pod := range run.Pods {
		for i := range pod.Result.Findings {
			f := &pod.Result.Findings[i]
			if f.Severity != result.Error || f.Waived != "" {
				continue
			}
			for _, c := range pod.Result.Blamed(f) {
				for _, field := range keys.of(ctx, pod, f, c.Name) {
					key, isSize := quantity.KeyAt(field)
					value, _ := c.Path().Join(key.Path()).Get(pod.Admitted.Object.Object)
					if amount, err := quantity.Parse(value); isSize && err == nil {
						addSource(f, e.resourceSource(ctx, pod, c, e.controlOf(pod, c.Name, settings.Resources), entry{key, amount}))
					}
				}
			}
			for _, at := range refusedFields(pod, f) {
				others, theirFindings = append(others, control{places: []objectField{at}}), append(theirFindings, f)
			}
			if len(f.Sources) == 0 {
				pointAtSetting(pod, f)
			}
		}
	}
	if err := e.experiment(ctx, others); err != nil {
		return err
	}
	for i, c := range others {
		addSource(theirFindings[i], e.sourceAt(ctx, c.places[0]))
	}
	return ctx.Err()
}

func addSource(f *result.Finding, s result.Source) {
	if s.Path == "" {
		return
	}
	if len(f.Sources) == 0 && isUsersLine(s.Origin) {
		f.At = s.Origin
	}
	f.Sources = append(f.Sources, s)
}

func isUsersLine(at result.Origin) bool {
	return at.Line > 0 && source.IsUsers(at.File) && !strings.Contains(at.File, ".tgz")
}

// pointAtSetting points a finding about what is missing at the nearest map of
// the user's values that would hold it.
func pointAtSetting(pod *check.Pod, f *result.Finding) {
	for _, c := range pod.Result.Blamed(f) {
		if c.Setting == nil || c.Setting.Route != result.RouteValue || pod.App.Release == nil {
			continue
		}
		for path, _ := fieldpath.Parse(c.Setting.Path); len(path) > 0; path = path[:len(path)-1] {
			if ref, ok := pod.App.Release.Where(path); ok && !ref.Default && isUsersLine(ref.Origin) {
				f.At = ref.Origin
				return
			}
		}
	}
}

// refusedFields lists the fields, other than resources, that a workload spells
// out and a finding holds against it.
func refusedFields(pod *check.Pod, f *result.Finding) []objectField {
	var places []objectField
	for _, v := range f.Violations {
		field, err := fieldpath.Parse(v.Field)
		if err != nil || len(field) == 0 || field[0].Key == "resources" || pod.Spawned != nil {
			continue
		}
		at := objectField{pod.App, pod.Owner, predict.TemplatePath(pod.Owner.GetKind())}
		if i := slices.IndexFunc(pod.Result.Containers, func(c result.Container) bool { return c.Name == v.Container }); i >= 0 {
			at.path = at.path.Join(pod.Result.Containers[i].Path())
		}
		if at.path = at.path.Join(field); at.value() != nil {
			places = append(places, at)
		}
	}
	return places
}

// refusedKeys remembers, for each message of a policy, which request or limit it refuses.
type refusedKeys map[[3]string]string

// of lists the fields of a container that a finding refuses. A policy does not
// say, so each is left out in turn, to see whether the finding goes.
func (known refusedKeys) of(ctx context.Context, pod *check.Pod, f *result.Finding, container string) []string {
	var fields []string
	isPolicy := len(f.Violations) == 0
	for _, v := range f.Violations {
		if v.Reason == result.Denied {
			isPolicy = true
		} else if v.Container == container || v.Container == "" {
			fields = append(fields, v.Field)
		}
	}
	if !isPolicy {
		return fields
	}
	id := [3]string{string(f.Stage), f.Rule, strings.ReplaceAll(f.Message, pod.Result.Name, "")}
	if _, tried := known[id]; !tried {
		known[id] = ""
		for _, key := range []string{"limits.cpu", "limits.memory", "requests.cpu", "requests.memory"} {
			if goesWithout(ctx, pod, f, key) {
				known[id] = "resources." + key
				break
			}
		}
	}
	return []string{known[id]}
}

func goesWithout(ctx context.Context, pod *check.Pod, f *result.Finding, key string) bool {
	var paths []fieldpath.Path
	for _, c := range pod.Result.Blamed(f) {
		path := c.Path().Key("resources").Key(strings.Split(key, ".")...)
		if _, isSet := path.Get(pod.Admitted.Object.Object); isSet {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return false
	}
	without := func(object map[string]any) map[string]any {
		for _, path := range paths {
			object = path.Delete(object)
		}
		return object
	}
	tried, err := pod.Try(ctx, check.Trial{Template: without(pod.Template()), Late: without})
	// A policy that stops at its first complaint may now make another, about the missing key.
	return err == nil && !slices.ContainsFunc(tried.Result.Findings, func(g result.Finding) bool { return g.Rule == f.Rule && g.Message == f.Message })
}
