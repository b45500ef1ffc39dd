package proof

import (
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

var (
	byEdit    = []result.Route{result.RouteValue, result.RouteField, result.RouteAnnotation, result.RoutePatch}
	byProfile = []result.Route{result.RouteProfile, result.RoutePolicy, result.RoutePostRender}
)

// harm is something that a draft does and should not.
type harm struct {
	text string
	// routes may be to blame, the likelier first. With none, the change itself is.
	routes [][]result.Route
	// app is set for a change to its output, and object if that is known.
	app    *source.App
	object *manifest.Object
}

func unreadable(cause string) *harm {
	return &harm{text: "the change would break an input: " + cause, routes: [][]result.Route{byEdit, byProfile}}
}

// findHarms lists what is wrong with the checked apps' output, or else the first harm
// to a pod or a finding.
func (t *trial) findHarms(ctx context.Context) []*harm {
	for _, message := range t.after.Result.Errors {
		if len(t.after.Result.Errors) > len(t.Before.Result.Errors) && !slices.Contains(t.Before.Result.Errors, message) {
			return []*harm{unreadable(message)}
		}
	}
	if len(t.after.Apps) != len(t.Before.Apps) {
		return []*harm{{text: "the edit would add or remove an app", routes: [][]result.Route{byEdit}}}
	}
	edited := map[*source.App][]*route.Part{}
	for part, way := range t.draft.Ways {
		if slices.Contains(byEdit, way.Route) {
			edited[part.App] = append(edited[part.App], part)
		}
	}
	// Apps may share a file, so one edit may already do what a later job is for.
	for _, job := range t.later {
		for i, part := range job.Parts {
			if !job.Dropped && slices.Contains(byEdit, job.Ways[i].Route) {
				edited[part.App] = append(edited[part.App], part)
			}
		}
	}
	var harms []*harm
	twins := appTwins(t.Before.Apps, t.after.Apps)
	for _, app := range t.Before.Apps {
		harms = append(harms, t.changes(ctx, app, twins, edited[app])...)
	}
	if len(harms) > 0 {
		return harms
	}
	if h := t.harmToPods(); h != nil {
		return []*harm{h}
	}
	return nil
}

func (t *trial) harmToPods() *harm {
	uncovered, meant, drafted := map[*source.App]bool{}, map[*check.Pod]bool{}, map[*check.Pod]bool{}
	edits := map[string]edit.Edit{} // one for each path that some job changes
	for _, job := range t.all {
		meant[job.Pod] = true
		for _, part := range job.Parts {
			for _, e := range part.Edits {
				edits[e.Path.String()] = e
			}
		}
	}
	for _, job := range t.jobs {
		if drafted[job.Pod] = true; job.Uncovers && t.draft.Ways[job.Parts[0]].Route != "" {
			uncovered[job.Parts[0].App] = true
		}
	}
	for _, pod := range slices.Concat(t.Before.Pods, t.Before.Others) {
		// What befalls a pod by its own job is judged with that job's effect.
		if drafted[pod] && t.twins[pod] != nil || uncovered[pod.App] && isInvalid(pod) {
			continue
		}
		if text := harmTo(pod, t.twins[pod], meant[pod] || uncovered[pod.App], edits); text != "" {
			return &harm{text: text, routes: [][]result.Route{byProfile, byEdit}}
		}
	}
	kind := func(f result.Finding) [6]string {
		return [6]string{string(f.Stage), string(f.Severity), f.Rule, f.Path, f.App, f.Cluster}
	}
	known := map[[6]string]bool{}
	for _, f := range t.Before.Result.Findings {
		known[kind(f)] = true
	}
	for _, f := range t.after.Result.Findings {
		if f.Severity != result.Warning && len(uncovered) == 0 && !known[kind(f)] {
			return &harm{text: "the change would bring a new finding: " + f.Message}
		}
	}
	return nil
}

// nameOf tells an app from its namesakes in other clusters. It is empty for what
// is given directly.
func nameOf(app *source.App) string {
	switch {
	case app.Name != "" && app.Cluster != "":
		return "app " + app.Name + " of cluster " + app.Cluster
	case app.Name != "":
		return "app " + app.Name
	case app.Cluster != "":
		return "cluster " + app.Cluster
	}
	return ""
}

func isInvalid(pod *check.Pod) bool {
	return slices.ContainsFunc(pod.Result.Findings, func(f result.Finding) bool {
		return f.Stage == result.StageValidation && f.Severity == result.Error
	})
}

// harmTo says what happens to a pod that should not, or nothing.
func harmTo(pod, twin *check.Pod, mayChange bool, edits map[string]edit.Edit) string {
	name := pod.Result.Namespace + "/" + pod.Result.Name
	if pod.Result.Cluster != "" {
		name += " of cluster " + pod.Result.Cluster
	}
	if twin == nil {
		return "the change would remove pod " + name
	}
	if f, worse := tally.Of(pod.Result.Findings).FirstNew(twin.Result.Findings); worse {
		return fmt.Sprintf("the change would bring a new finding on pod %s: %s", name, f.Message)
	}
	if _, isTest := pod.App.Hook(pod.Owner); !mayChange && !isTest && differ(pod, twin, edits) {
		return "the change would also reach pod " + name
	}
	return ""
}

// differ compares two admitted pods. Random names and checksums differ from run
// to run, so only a difference in a field that some edit is about counts.
func differ(pod, twin *check.Pod, edits map[string]edit.Edit) bool {
	return slices.ContainsFunc(fieldpath.Changed(pod.Admitted.Object.Object, twin.Admitted.Object.Object), func(at fieldpath.Path) bool {
		for _, e := range edits {
			// The path of a container has three steps.
			if e.Container == "" && at.HasPrefix(e.Path) || e.Container != "" && len(at) > 3 && at[3:].HasPrefix(e.Field()) {
				return true
			}
		}
		return false
	})
}
