package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// rerouteIneffective takes their routes from the jobs that did not do what they
// are for. It reports whether that calls for another trial.
func (t *trial) rerouteIneffective(ctx context.Context) (again bool) {
	standing := sync.OnceValue(t.standing)
	for _, job := range t.jobs {
		unrouted := len(slices.DeleteFunc(t.ways(job), func(way *route.Way) bool { return way.Route != "" }))
		switch {
		case unrouted == len(job.Parts):
		case job.Pod != nil:
			again = t.reroutePod(ctx, job, unrouted > 0) || again
		case slices.ContainsFunc(standing()[[2]string{job.Mends.App, job.Mends.Path}], job.Mends.Same):
			const why = "the edit leaves the finding as it is"
			again = t.Router.Narrow(ctx, t.draft.Ways[job.Parts[0]], nil, why) || t.close(job, why, byEdit) || again
		}
	}
	return again
}

// standing holds the findings that a repair may be for, by their apps and paths.
func (t *trial) standing() map[[2]string][]result.Finding {
	found := map[[2]string][]result.Finding{}
	for _, f := range t.after.Result.All() {
		found[[2]string{f.App, f.Path}] = append(found[[2]string{f.App, f.Path}], *f)
	}
	return found
}

func (t *trial) reroutePod(ctx context.Context, job *Job, partial bool) bool {
	pod := t.twins[job.Pod]
	missed := false
	for _, part := range job.Parts {
		if way := t.draft.Ways[part]; way.Route != "" && !reached(part.Edits, pod, job.Expected) {
			// Another app's edit, or an overlay's patch, may have the last word there.
			if !t.Router.Narrow(ctx, way, nil, fmt.Sprintf("an edit to %s would not reach the pod", way.File)) {
				t.Router.Return(way)
				part.Close(way.Route, cmp.Or(way.Doubt, fmt.Sprintf("by the %s route, the change would not reach the pod", way.Route)))
			}
			missed = true
		}
	}
	if missed {
		return true
	}
	before, after := tally.Of(job.Pod.Result.Findings), tally.Of(pod.Result.Findings)
	f, short := tally.Of(job.Expected.Result.Findings).FirstNew(pod.Result.Findings)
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
		return slices.ContainsFunc(part.Edits, func(e edit.Edit) bool { return e.Wanted })
	})
}

// reached reports whether a pod has what the expected one has at each edit's path.
func reached(edits []edit.Edit, pod, expected *check.Pod) bool {
	return !slices.ContainsFunc(edits, func(e edit.Edit) bool {
		at, _ := e.In(expected.Admitted.Object.Object)
		got, _ := at.Get(pod.Admitted.Object.Object)
		want, _ := at.Get(expected.Admitted.Object.Object)
		// A webhook's tolerations come after the server's own, and a profile may repeat the terms of an affinity.
		return !quantity.Includes(got, want)
	})
}
