// Package proof decides which changes stand. It drafts them all, runs the whole
// check on the drafted bytes, and requires that each does what it is for, that
// no finding is new, and that nothing else differs in the output of any app of the
// work tree. A change that fails takes its next place or route, or is dropped with
// the reason.
package proof

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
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
	// Before is the check of Files.
	Files  *workspace.Files
	Before *check.Run
	// Progress is told of each long step.
	Progress func(what string)

	others func() (others, error)
	trials int
}

// Settle returns the draft of the jobs that stand, and the check of it.
func (p *Prover) Settle(ctx context.Context, jobs []*Job) (*route.Draft, *check.Run, error) {
	p.findOthers(ctx)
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
		case len(t.harms) == 0 && !t.rerouteIneffective(ctx):
			return t.draft, t.after, nil
		case len(t.harms) == 0 || t.retreat(ctx):
			sound = 0
		default:
			if sound, err = p.bisect(ctx, jobs, sound, t); err != nil {
				return nil, nil, err
			}
		}
	}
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
	harms []*harm
	// handled holds the parts that have already moved for one of the harms.
	handled map[*route.Part]bool

	writes   func() *writeIndex
	byApp    func() map[*source.App][]*Job
	declared map[*source.App]map[[2]string]*manifest.Object
}

// try checks those of the first n jobs that are not dropped.
func (p *Prover) try(ctx context.Context, jobs []*Job, n int) (*trial, error) {
	t := &trial{
		Prover: p, all: jobs, later: jobs[n:], after: p.Before, jobs: slices.DeleteFunc(slices.Clone(jobs[:n]), func(j *Job) bool { return j.Dropped }),
		handled: map[*route.Part]bool{}, declared: map[*source.App]map[[2]string]*manifest.Object{},
	}
	t.writes, t.byApp = sync.OnceValue(t.indexWrites), sync.OnceValue(t.jobsByApp)
	var parts []*route.Part
	for _, job := range t.jobs {
		parts = append(parts, job.Parts...)
	}
	p.trials++
	p.Progress(fmt.Sprintf("trial %d: finding the settings for %d changes", p.trials, len(parts)))
	var err error
	if t.draft, err = p.Router.Draft(ctx, parts); err != nil {
		return nil, err
	}
	// The other apps are only rendered, so what harms one costs no check.
	if t.harms, err = t.harmToOthers(ctx); err != nil || len(t.harms) > 0 {
		return t, err
	}
	if slices.ContainsFunc(parts, func(part *route.Part) bool { return t.draft.Ways[part].Route != "" }) {
		p.Progress(fmt.Sprintf("trial %d: checking the edited files", p.trials))
		t.after, err = p.Checker.RunWith(ctx, t.draft.Files, t.draft.Profiles.InCluster(), t.draft.Profiles.PostRender)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		t.harms = []*harm{unreadable(err.Error())}
	default:
		if t.twins = Twins(p.Before, t.after); t.after != p.Before {
			t.harms = t.findHarms(ctx)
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

// Twins finds each pod of one run in a later run of the same inputs: by its name, since
// a chart may print its objects in any order, or else by its position among those
// whose names are random.
func Twins(before, after *check.Run) map[*check.Pod]*check.Pod {
	twins := pairPods(before.Pods, after.Pods)
	maps.Copy(twins, pairPods(before.Others, after.Others))
	return twins
}

func pairPods(before, after []*check.Pod) map[*check.Pod]*check.Pod {
	twins, taken := map[*check.Pod]*check.Pod{}, map[*check.Pod]bool{}
	for _, identity := range []func(*result.Pod) result.Subject{
		func(p *result.Pod) result.Subject {
			return result.Subject{Pod: p.Name, Object: p.Owner, App: p.App, Cluster: p.Cluster}
		},
		func(p *result.Pod) result.Subject {
			return result.Subject{Object: result.Ref{Kind: p.Owner.Kind}, App: p.App, Cluster: p.Cluster}
		},
	} {
		free := map[result.Subject][]*check.Pod{}
		for _, pod := range after {
			if id := identity(&pod.Result); !taken[pod] {
				free[id] = append(free[id], pod)
			}
		}
		for _, pod := range before {
			if id := identity(&pod.Result); twins[pod] == nil && len(free[id]) > 0 {
				twins[pod], taken[free[id][0]], free[id] = free[id][0], true, free[id][1:]
			}
		}
	}
	return twins
}
