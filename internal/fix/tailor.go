package fix

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/resize"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/profile"
)

// aim is what the remedies have to go on.
type aim struct {
	resize.Options
	// want are the profiles to reach, and deployed those that an earlier fix wrote.
	want, deployed []*profile.Profile
}

// remedies lists the remedies in the order in which they run.
func (a aim) remedies() []remedy.Remedy {
	return []remedy.Remedy{remedy.Want(a.want, a.deployed), a.Options.Remedy, remedy.Tolerate}
}

// tailor changes the pods that do not fit, or are not as wanted.
func (f *fixer) tailor(ctx context.Context, aim aim) error {
	before := f.run
	found, err := searchAll(ctx, before.Pods, aim)
	if err != nil {
		return err
	}
	for _, n := range namespacesOf(before.Pods) {
		if err := n.makeRoom(ctx, found, aim); err != nil {
			return err
		}
	}
	holders := route.HoldersIn(before.Apps)
	var jobs []*proof.Job
	for _, pod := range before.Pods {
		if a := found[pod]; len(a.Edits) > 0 {
			jobs = append(jobs, &proof.Job{Parts: route.Parts(holders, pod, a.Expected, a.Edits), Pod: pod, Expected: a.Expected})
		}
	}
	if err := f.settle(ctx, jobs); err != nil {
		return err
	}
	f.record(before, found, jobs)
	return nil
}

type answers map[*check.Pod]remedy.Answer

func searchAll(ctx context.Context, pods []*check.Pod, aim aim) (answers, error) {
	inOrder := make([]remedy.Answer, len(pods))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pod := range pods {
		group.Go(func() (err error) {
			inOrder[i], err = remedy.Run(ctx, pod, aim.remedies()...)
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
