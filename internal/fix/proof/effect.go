package proof

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/search"
	"podtailor.dev/podtailor/internal/result"
)

// rerouteIneffective takes their routes from the jobs that did not do what they
// are for. It reports whether that calls for another trial.
func (t *trial) rerouteIneffective() (again bool) {
	for _, job := range t.jobs {
		unrouted := len(slices.DeleteFunc(t.ways(job), func(way *route.Way) bool { return way.Route != "" }))
		switch {
		case unrouted == len(job.Parts):
		case job.Pod != nil:
			again = t.reroutePod(job, unrouted > 0) || again
		case stands(t.after, job.Mends):
			again = t.close(job, "the edit leaves the finding as it is", byEdit) || again
		}
	}
	return again
}

func stands(run *check.Run, f result.Finding) bool {
	return slices.ContainsFunc(run.Result.Findings, f.Same) || slices.ContainsFunc(run.Result.Pods, func(pod *result.Pod) bool {
		return f.Stage == result.StageValidation && slices.ContainsFunc(pod.Findings, f.Same)
	})
}

func (t *trial) reroutePod(job *Job, partial bool) bool {
	pod := t.twins[job.Pod]
	missed := false
	for _, part := range job.Parts {
		if way := t.draft.Ways[part]; way.Route != "" && !reached(part, way, pod, job.Expected) {
			// Another app's edit, or an overlay's patch, may have the last word there.
			if way.Doubt != "" || !t.Router.Narrow(part, way, fmt.Sprintf("an edit to %s would not reach the pod", way.File)) {
				part.Close(way.Route, cmp.Or(way.Doubt, fmt.Sprintf("by the %s route, the change would not reach the pod", way.Route)))
			}
			missed = true
		}
	}
	if missed {
		return true
	}
	before, after := search.ComplaintsIn(job.Pod.Result.Findings), search.ComplaintsIn(pod.Result.Findings)
	f, short := search.ComplaintsIn(job.Expected.Result.Findings).FirstNew(pod.Result.Findings)
	// What is wanted for its own sake need cure nothing.
	if !short || partial && (after.Fewer(before) || after.Within(before) && wanted(job)) {
		return false
	}
	why := "the pod would still be refused: " + f.Message
	if partial || !t.close(job, why, byProfile) {
		if job.Dropped = true; !partial {
			job.Why = why
		}
	}
	return true
}

func wanted(job *Job) bool {
	return slices.ContainsFunc(job.Parts, func(part *route.Part) bool {
		return part.Field != nil && part.Field.Wanted || part.Container != nil && part.Container.HasWanted()
	})
}

// reached reports whether a part's container or field is as the search had it.
func reached(part *route.Part, way *route.Way, pod, expected *check.Pod) bool {
	if part.Container != nil {
		resources := func(p *check.Pod) any {
			for _, c := range p.Result.Containers {
				if c.Name == part.Container.Name {
					return c.Resources
				}
			}
			return nil
		}
		return equality.Semantic.DeepEqual(resources(pod), resources(expected))
	}
	at := fieldpath.Keys("spec", part.Field.Name)
	got, _ := at.Get(pod.Admitted.Object.Object)
	want, _ := at.Get(expected.Admitted.Object.Object)
	if wantList, isList := want.([]any); isList {
		// A webhook's tolerations come after the server's own.
		gotList, _ := got.([]any)
		return !slices.ContainsFunc(wantList, func(w any) bool {
			return !slices.ContainsFunc(gotList, func(g any) bool { return reflect.DeepEqual(g, w) })
		})
	}
	if part.Field.Name == "affinity" && slices.Contains(byProfile, way.Route) {
		// A profile narrows terms that it already holds, and so may repeat some.
		had, _ := at.Get(part.Pod.Admitted.Object.Object)
		return !reflect.DeepEqual(got, had) || reflect.DeepEqual(got, want)
	}
	return reflect.DeepEqual(got, want)
}
