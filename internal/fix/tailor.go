package fix

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/resize"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
)

// aim is what the remedies have to go on.
type aim struct {
	resize.Options
	beyond Beyond
	// want are the profiles to reach, and deployed those that an earlier fix wrote.
	want, deployed []*profile.Profile
	mirrors        []v1alpha1.Mirror
	security       remedy.Security
	// otherLevel holds the pods whose charts need Security.OtherLevel.
	otherLevel map[*check.Pod]bool
	// overflows are the capacity errors before any change.
	overflows []result.Finding
}

// remedies lists those for one pod, in the order in which they run. An image moves
// before its user is read, and a pod has its size before it is placed.
func (a aim) remedies(pod *check.Pod) []remedy.Remedy {
	a.security.OtherLevel = a.security.OtherLevel || a.otherLevel[pod]
	return append([]remedy.Remedy{
		remedy.Want(a.want, a.deployed), remedy.Mirror(a.mirrors), a.security.Remedy, a.InPlaceOfDefaults(a.overflows), a.Remedy, remedy.Tolerate,
	}, a.beyondFitting()...)
}

// tailor changes the pods that do not fit, or are not as wanted.
func (f *fixer) tailor(ctx context.Context, aim aim) error {
	before := f.run
	aim.overflows = slices.DeleteFunc(f.standing(), func(finding result.Finding) bool { return finding.Stage != result.StageCapacity })
	found, err := searchAll(ctx, before.Pods, aim)
	if err != nil {
		return err
	}
	router, holders := f.router(), route.HoldersIn(before.Apps)
	if aim.otherLevel, err = chooseLevels(ctx, router, holders, before.Pods, found, aim); err != nil {
		return err
	}
	for _, n := range namespacesOf(slices.Concat(before.Pods, before.Others)) {
		if err := n.makeRoom(ctx, found, aim); err != nil {
			return err
		}
	}
	var jobs []*proof.Job
	for _, pod := range before.Pods {
		if a := found[pod]; len(a.Edits) > 0 {
			jobs = append(jobs, &proof.Job{Parts: route.Parts(holders, pod, a.Expected, a.Edits), Pod: pod, Expected: a.Expected})
		}
	}
	if err := f.settle(ctx, router, jobs); err != nil {
		return err
	}
	f.record(ctx, before, found, jobs)
	return nil
}

type answers map[*check.Pod]remedy.Answer

func searchAll(ctx context.Context, pods []*check.Pod, aim aim) (answers, error) {
	inOrder := make([]remedy.Answer, len(pods))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pod := range pods {
		group.Go(func() (err error) {
			inOrder[i], err = remedy.Run(ctx, pod, aim.remedies(pod)...)
			return err
		})
	}
	err := group.Wait()
	found := answers{}
	for i, pod := range pods {
		found[pod] = inOrder[i]
	}
	return found, err
}
