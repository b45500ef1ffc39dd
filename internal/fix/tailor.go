package fix

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/proof"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/fix/search"
)

// tailor changes the pods that do not fit, or are not as wanted.
func (f *fixer) tailor(ctx context.Context, aim search.Options) error {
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
		if a := found[pod]; !a.Change.Empty() {
			jobs = append(jobs, &proof.Job{Parts: route.Parts(holders, pod, a.Expected, a.Change.Edits()), Pod: pod, Expected: a.Expected})
		}
	}
	if err := f.settle(ctx, jobs); err != nil {
		return err
	}
	f.record(before, found, jobs)
	return nil
}

type answers map[*check.Pod]search.Answer

func searchAll(ctx context.Context, pods []*check.Pod, aim search.Options) (answers, error) {
	inOrder := make([]search.Answer, len(pods))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pod := range pods {
		group.Go(func() (err error) {
			inOrder[i], err = search.Pod(ctx, pod, aim)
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
