// Package proof decides which changes stand. It drafts them all, runs the whole
// check on the drafted bytes, and requires that each does what it is for, that
// no finding is new, and that nothing else in any app's output differs. A change
// that fails takes its next route, or is dropped with the reason.
package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/result"
)

// Job is a change that stands or falls as one.
type Job struct {
	Parts []*route.Part
	// Pod is set for a change to a pod, with what it is Expected to become.
	Pod, Expected *check.Pod
	// Mends is set for a repair, and Uncovers as in package repair.
	Mends    result.Finding
	Uncovers bool

	// Ways says how each part is written, or why it is not.
	Ways []*route.Way
	// Dropped marks a job of which nothing is written. Why may add a reason to
	// those of its ways.
	Dropped bool
	Why     string
}

// Prover proves changes to what one check saw.
type Prover struct {
	Checker *check.Checker
	Router  *route.Router
	Before  *check.Run
}

// Settle returns the draft of the jobs that stand, and the check of it.
func (p *Prover) Settle(ctx context.Context, jobs []*Job) (*route.Draft, *check.Run, error) {
	// The first sound jobs did no harm together.
	sound := 0
	for {
		t, err := p.try(ctx, jobs, len(jobs))
		if err != nil {
			return nil, nil, err
		}
		for _, job := range t.jobs {
			job.Ways = t.ways(job)
		}
		switch {
		case t.harm != nil:
			if sound, err = p.blame(ctx, jobs, sound, t); err != nil {
				return nil, nil, err
			}
		case t.rerouteIneffective():
			sound = 0
		default:
			return t.draft, t.after, nil
		}
	}
}

// blame finds the first job that does harm, and takes its route from
// it. It returns how many jobs are still known to be sound.
func (p *Prover) blame(ctx context.Context, jobs []*Job, sound int, harmful *trial) (int, error) {
	for end, step := len(jobs), 1; end-sound > 1; step *= 2 {
		// Harmful jobs tend to come in runs, so the nearest are tried first.
		middle := min(sound+step, (sound+end)/2)
		t, err := p.try(ctx, jobs, middle)
		switch {
		case err != nil:
			return 0, err
		case t.harm == nil:
			sound = middle
		default:
			end, harmful = middle, t
		}
	}
	job, harm := harmful.jobs[len(harmful.jobs)-1], harmful.harm
	elsewhere := harm.app != nil && harm.app != job.Parts[0].App
	narrow := func(part *route.Part, way *route.Way) bool {
		return elsewhere && p.Router.Narrow(part, way, fmt.Sprintf("an edit to %s would also change %s", way.File, cmp.Or(nameOf(harm.app), "another input")))
	}
	for part, way := range alike(jobs, job) {
		// Those before may have been sound only while this job asked for the same.
		sound = 0
		if elsewhere && !narrow(part, way) {
			part.Close(result.RouteValue, harm.text)
		}
	}
	for _, part := range job.Parts {
		if narrow(part, harmful.draft.Ways[part]) {
			// The app's earlier jobs move with it.
			return min(sound, slices.IndexFunc(jobs, func(j *Job) bool { return j.Parts[0].App == job.Parts[0].App })), nil
		}
	}
	for _, routes := range harm.routes {
		if harmful.close(job, harm.text, routes) {
			return sound, nil
		}
	}
	job.Dropped, job.Why = true, harm.text
	return sound, nil
}

// alike lists the parts of other apps that write the same values to the same
// file as one job. Where the apps share those values, they fall together.
func alike(jobs []*Job, like *Job) map[*route.Part]*route.Way {
	parts := map[*route.Part]*route.Way{}
	for _, job := range jobs {
		for i, way := range job.Ways {
			if way.Route == result.RouteValue && job.Parts[i].App != like.Parts[0].App && slices.ContainsFunc(like.Ways, func(other *route.Way) bool {
				return other.Route == way.Route && other.File == way.File && other.Path == way.Path
			}) {
				parts[job.Parts[i]] = way
			}
		}
	}
	return parts
}

// trial is some jobs drafted and checked.
type trial struct {
	*Prover
	// jobs are those of all that are drafted, and later those after them.
	all, jobs, later []*Job
	draft            *route.Draft
	after            *check.Run
	// twins maps each pod before to itself after.
	twins map[*check.Pod]*check.Pod
	harm  *harm
}

// try checks those of the first n jobs that are not dropped.
func (p *Prover) try(ctx context.Context, jobs []*Job, n int) (*trial, error) {
	t := &trial{Prover: p, all: jobs, later: jobs[n:], after: p.Before, jobs: slices.DeleteFunc(slices.Clone(jobs[:n]), func(j *Job) bool { return j.Dropped })}
	var parts []*route.Part
	for _, job := range t.jobs {
		parts = append(parts, job.Parts...)
	}
	var err error
	if t.draft, err = p.Router.Draft(ctx, parts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(parts, func(part *route.Part) bool { return t.draft.Ways[part].Route != "" }) {
		t.after, err = p.Checker.RunWith(ctx, t.draft.Files, t.draft.Profiles.Webhook, t.draft.Profiles.PostRender)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		t.harm = unreadable(err.Error())
	default:
		if t.twins = Twins(p.Before, t.after); t.after != p.Before {
			t.harm = t.findHarm(ctx)
		}
	}
	return t, nil
}

func (t *trial) ways(job *Job) []*route.Way {
	ways := make([]*route.Way, len(job.Parts))
	for i, part := range job.Parts {
		ways[i] = t.draft.Ways[part]
	}
	return ways
}

// close rules out those of some routes that a job's parts took, and reports
// whether there were any.
func (t *trial) close(job *Job, why string, routes []result.Route) (closed bool) {
	for _, part := range job.Parts {
		if way := t.draft.Ways[part]; slices.Contains(routes, way.Route) {
			part.Close(way.Route, why)
			closed = true
		}
	}
	return closed
}

// Twins finds each pod of one run in a later run of the same inputs. A name may
// be random, so while the number of pods is the same, position decides.
func Twins(before, after *check.Run) map[*check.Pod]*check.Pod {
	twins := map[*check.Pod]*check.Pod{}
	for i, pod := range before.Pods {
		a := &pod.Result
		if len(before.Pods) != len(after.Pods) || after.Pods[i].Result.Owner.Kind != a.Owner.Kind {
			i = slices.IndexFunc(after.Pods, func(other *check.Pod) bool {
				b := &other.Result
				return a.Name == b.Name && a.Owner == b.Owner && a.App == b.App && a.Cluster == b.Cluster
			})
		}
		if i >= 0 {
			twins[pod] = after.Pods[i]
		}
	}
	return twins
}
