package doctor

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// diagnosis gathers the pods worth reporting.
type diagnosis struct {
	client  *live.Client
	checker *check.Checker
	seen    *inventory
	inUse   *rules.Set
	// used has the use of this moment, and quotas judges a missing pod against it.
	used          quotas
	quotas        *quota.Quotas
	byApplication map[result.Ref]manager

	pods          []*examined
	findings      []result.Finding
	errors, notes []string
	examined      int
}

func (d *diagnosis) add(ctx context.Context, batch []*workload) error {
	byOwner, err := d.predict(ctx, batch)
	if err != nil {
		return err
	}
	var unforeseen []*workload
	for _, p := range batch {
		pods, rest := d.observe(ctx, p, p.verdicts(byOwner))
		unforeseen = append(unforeseen, rest...)
		for _, pod := range pods {
			d.examined++
			if err := d.findCauses(ctx, pod); err != nil {
				return err
			}
			if pod.Settle(); pod.Result.Verdict != result.Fits {
				d.pods = append(d.pods, pod)
			}
		}
	}
	if len(unforeseen) == 0 {
		return nil
	}
	return d.add(ctx, unforeseen)
}

func (d *diagnosis) predict(ctx context.Context, batch []*workload) (map[result.Ref][]*check.Pod, error) {
	// A check takes a pod beside its own controller for part of an export, and skips it.
	var owners, samples []*manifest.Object
	for _, p := range batch {
		if p.owner != nil {
			owners = append(owners, p.owner)
		}
		if p.sample != nil && (p.owner == nil || len(p.beyondTemplate()) > 0) {
			samples = append(samples, p.restarted())
		}
	}
	byOwner := map[result.Ref][]*check.Pod{}
	for _, objects := range [][]*manifest.Object{owners, samples} {
		if len(objects) == 0 {
			continue
		}
		run, err := d.checker.RunApps(ctx, []*source.App{{Route: source.Manifests, Objects: objects}})
		if err != nil {
			return nil, err
		}
		d.errors = append(d.errors, run.Result.Errors...)
		for _, pod := range run.Pods {
			byOwner[pod.Result.Owner] = append(byOwner[pod.Result.Owner], pod)
		}
		for _, f := range run.Result.Findings {
			if f.Stage == result.StageQuantity && f.Severity == result.Error {
				d.findings = append(d.findings, f)
			}
		}
	}
	return byOwner, nil
}

// verdicts picks what stands for the workload: the prediction, unless its newest
// pod has a container that nothing predicted.
func (p *workload) verdicts(byOwner map[result.Ref][]*check.Pod) []*check.Pod {
	var predicted, sampled []*check.Pod
	if p.owner != nil {
		predicted = byOwner[p.owner.Ref()]
	}
	if p.sample != nil {
		sampled = byOwner[result.Ref{APIVersion: "v1", Kind: "Pod", Namespace: p.sample.Namespace, Name: p.sample.Name}]
	}
	if len(sampled) == 0 || len(predicted) == 0 {
		return slices.Concat(predicted, sampled)
	}
	unknown := slices.DeleteFunc(p.beyondTemplate(), func(name string) bool {
		return slices.ContainsFunc(predicted[0].Result.Containers, func(c result.Container) bool { return c.Name == name })
	})
	// While a rollout is stuck, the newest pod is of an older template.
	if len(unknown) == 0 || predicted[0].Result.Verdict != result.Fits || p.missing() > 0 {
		return predicted
	}
	sampled[0].Owner = predicted[0].Owner
	r := &sampled[0].Result
	r.Name, r.Owner, r.Count = predicted[0].Result.Name, predicted[0].Result.Owner, predicted[0].Result.Count
	for i, c := range r.Containers {
		if slices.Contains(unknown, c.Name) {
			r.Containers[i].AddedBy = live.UnknownInjector
		}
	}
	return sampled
}

// observe shares out what the cluster shows of a workload among its predicted pods.
// What is stuck below an operator and like none of them is returned to be judged by itself.
func (d *diagnosis) observe(ctx context.Context, p *workload, predicted []*check.Pod) (pods []*examined, rest []*workload) {
	var wanted, existing int64
	for _, pod := range predicted {
		pod.Result.Observed = &result.Observed{Running: p.pods}
		if pod.Spawned != nil {
			n, visible := d.seen.census.like(ctx, pod)
			if pod.Result.Observed.Running, existing = n, existing+n; visible {
				pod.Result.Observed.Missing, wanted = max(pod.Result.Count.Min-n, 0), wanted+pod.Result.Count.Min
			}
		} else if n := len(p.above); n > 0 && !kube.IsBuiltIn(schema.FromAPIVersionAndKind(p.above[n-1].APIVersion, p.above[n-1].Kind).Group) {
			pod.Result.MadeBy = "the operator of " + p.above[n-1].String()
		}
		pods = append(pods, &examined{Pod: pod, above: p.above})
	}
	like := func(labels map[string]string) *examined {
		if i := slices.IndexFunc(pods, func(pod *examined) bool { return pod.Spawned == nil || resembles(labels, pod.Pod) }); i >= 0 {
			return pods[i]
		}
		return nil
	}
	// A built-in workload or a pod that has no prediction could not be judged, which is an error of the run.
	apart := p.owner != nil && !kube.IsWorkload(p.owner.GroupVersionKind().GroupKind())
	for _, c := range p.controllers {
		if c.missing() == 0 {
			continue
		}
		if pod := like(c.templateLabels()); pod != nil {
			pod.short = append(pod.short, c)
		} else if apart {
			rest = append(rest, &workload{owner: c.Object, above: []result.Ref{p.owner.Ref()}, controllers: []*controller{c}, pods: c.pods})
		}
	}
	for _, pending := range p.pending {
		if pod := like(pending.Labels); pod != nil {
			pod.pending = append(pod.pending, pending)
		} else if apart {
			rest = append(rest, &workload{above: []result.Ref{p.owner.Ref()}, pods: 1, pending: []*pendingPod{pending}, sample: pending.Pod})
		}
	}
	for _, pod := range pods {
		seen := pod.Result.Observed
		seen.Pending = int64(len(pod.pending))
		seen.Running = max(seen.Running-seen.Pending, 0)
		// Labels may mislead, so the operator must be short of pods in all, too.
		pod.unmade = seen.Missing > 0 && len(pod.short)+len(pod.pending) == 0 && wanted > max(existing, p.pods)+p.missing()
		seen.Missing = max(seen.Missing, (&workload{controllers: pod.short}).missing())
	}
	return pods, rest
}

// finish finds the settings, and puts what is stuck first.
func (d *diagnosis) finish(ctx context.Context, namespace string) (*result.Result, error) {
	if err := d.findSettings(ctx); err != nil {
		return nil, err
	}
	r := &result.Result{
		SchemaVersion: result.SchemaVersion, Pods: []*result.Pod{}, Findings: d.findings, NotPredicted: []result.Ref{}, Errors: d.errors,
		Assumptions: d.notes, Quotas: d.quotas.InUse(namespace), Examined: &d.examined,
	}
	for _, what := range d.seen.unread {
		r.Findings = append(r.Findings, result.Finding{Stage: result.StageSource, Severity: result.Undecided, Message: what})
	}
	for _, pod := range d.pods {
		r.Pods = append(r.Pods, &pod.Result)
	}
	slices.SortStableFunc(r.Pods, func(a, b *result.Pod) int {
		switch {
		case a.Observed.Stuck() == b.Observed.Stuck():
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		case a.Observed.Stuck():
			return -1
		default:
			return 1
		}
	})
	return r, ctx.Err()
}
