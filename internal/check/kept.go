package check

import (
	"bytes"
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// keptPart is a part as the cache holds it: enough for the report, for the sums
// against quotas, and for comparing two runs.
type keptPart struct {
	Objects []keptJudgement
	Advice  []result.Finding
}

type keptJudgement struct {
	Pods         []keptPod
	Findings     []result.Finding
	NotPredicted bool
}

type keptPod struct {
	Result             result.Pod
	Content            cache.Lazy[podContent]
	Demand             quota.Demand
	Index              int
	Optional, StandsIn bool
	// Shares is how many of its first owners are also those of the pod before it.
	Shares int
}

type podContent struct{ Submitted, Admitted map[string]any }

func (p *Pod) content() podContent {
	if p.kept != nil {
		return p.kept.Get()
	}
	return podContent{p.Submitted, p.Admitted.Object.Object}
}

// ChangedSince lists the fields in which two admitted pods differ.
func (p *Pod) ChangedSince(before *Pod) []fieldpath.Path {
	if p.kept != nil && bytes.Equal(p.kept, before.kept) {
		return nil
	}
	return fieldpath.Changed(before.content().Admitted, p.content().Admitted)
}

func (p *part) kept(cl *Cluster) (keptPart, error) {
	kept := keptPart{Advice: p.advice}
	for _, j := range p.judged {
		one := keptJudgement{Findings: j.Findings, NotPredicted: j.NotPredicted}
		var before []*admit.Request
		for _, pod := range j.Pods {
			content, err := cache.NewLazy(pod.content())
			if err != nil {
				return kept, err
			}
			k := keptPod{Result: pod.Result, Content: content, Demand: pod.demand, Index: pod.index, Optional: pod.optional, StandsIn: pod.standsIn}
			if !cl.quotas.Cover(pod.Result.Namespace) {
				k.Demand = quota.Demand{Pod: &admit.Request{}}
			}
			for k.Shares < min(len(before), len(k.Demand.Owners)) && before[k.Shares] == k.Demand.Owners[k.Shares] {
				k.Shares++
			}
			one.Pods, before = append(one.Pods, k), k.Demand.Owners
		}
		kept.Objects = append(kept.Objects, one)
	}
	return kept, nil
}

func (kept keptPart) restore(cl *Cluster, p *part) {
	p.advice = kept.Advice
	for i, one := range kept.Objects {
		j := Judgement{Findings: one.Findings, NotPredicted: one.NotPredicted}
		var before []*admit.Request
		for _, k := range one.Pods {
			copy(k.Demand.Owners[:k.Shares], before)
			k.Demand.Pod.Namespace, before = cl.Namespace(k.Result.Namespace), k.Demand.Owners
			j.Pods = append(j.Pods, &Pod{
				Result: k.Result, Cluster: cl, App: p.app, Owner: p.objects[i], Admitted: &admit.Admitted{Request: *k.Demand.Pod},
				demand: k.Demand, optional: k.Optional, standsIn: k.StandsIn, index: k.Index, kept: k.Content,
			})
		}
		p.judged[i] = j
	}
}

// Complete gives pods from the cache what led to them, by judging their owners again.
func Complete(ctx context.Context, pods []*Pod) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, pod := range result.Distinct(pods) {
		if pod.kept == nil {
			continue
		}
		group.Go(func() error {
			j, err := pod.Cluster.Judge(ctx, pod.App, pod.Owner)
			if err != nil || pod.index >= len(j.Pods) {
				return cmp.Or(err, pod.Owner.Errorf(nil, "%w", source.ErrStale))
			}
			whole := j.Pods[pod.index]
			whole.Result, whole.Counted = pod.Result, pod.Counted
			*pod = *whole
			return nil
		})
	}
	return group.Wait()
}
