package check

import (
	"context"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/postrender"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

// Options returns the checker's options, with their defaults filled in.
func (c *Checker) Options() Options { return c.options }

// RunWith is Run with more files of profiles, for the webhook and for the
// post-renderer. They may exist only as edits.
func (c *Checker) RunWith(ctx context.Context, files *workspace.Files, webhook, postRender []string) (*Run, error) {
	profiles, err := rules.LoadAs("profiles", files, webhook, c.options.Inputs.Namespace)
	if err != nil {
		return nil, err
	}
	trial := *c
	if len(webhook) > 0 {
		trial.rules = c.rules.With(profiles.All()...)
	}
	if trial.postRender, err = postrender.Load(files, slices.Concat(c.options.PostRender, postRender)); err != nil {
		return nil, err
	}
	return trial.Run(ctx, files)
}

// Template returns the pod's metadata and spec as its owner or operator writes
// them, before any controller or webhook.
func (p *Pod) Template() map[string]any {
	if p.Spawned != nil {
		return p.Spawned.Object
	}
	value, _ := predict.TemplatePath(p.Owner.GetKind()).Get(p.Owner.Object)
	template, _ := value.(map[string]any)
	return template
}

// Written is Template with the containers that admission adds, each as it was added.
func (p *Pod) Written() map[string]any {
	pod := p.Template()
	for _, c := range p.Result.Containers {
		for _, a := range append(slices.Clone(p.ancestors), p.Admitted) {
			if a.Added[c.Name] != nil && (a == p.Admitted || p.Spawned == nil) {
				pod = c.Path().Set(pod, a.Added[c.Name])
			}
		}
	}
	return pod
}

// RuleBehind describes the policy that a finding comes from.
func (p *Pod) RuleBehind(f result.Finding) admit.RuleInfo { return p.Cluster.Chain.Rules().Behind(f) }

// Capacity sets some pods of one cluster together against its quotas.
func Capacity(pods ...*Pod) ([]result.QuotaUse, []result.Finding) {
	return pods[0].Cluster.Capacity(pods)
}

// LimitRanges returns those of the pod's namespace.
func (p *Pod) LimitRanges() (ranges []*corev1.LimitRange) {
	for _, o := range p.Cluster.Rules.OfKind("", "LimitRange") {
		// The check has read each of them already.
		if r := new(corev1.LimitRange); o.GetNamespace() == p.Result.Namespace && kube.Stored(o, r) == nil {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// BlockingTaints gives, for each pool that the pod selects, the taints that keep it away.
func (p *Pod) BlockingTaints() [][]corev1.Taint {
	return p.Cluster.Scheduler.BlockingTaints(p.Admitted.Pod)
}

// SharedTaints gives the taints that every node has, and that the pod does not tolerate.
func (p *Pod) SharedTaints() []corev1.Taint { return p.Cluster.Scheduler.SharedTaints(p.Admitted.Pod) }

// Values returns the user's values for the chart that the pod comes from, if any.
func (p *Pod) Values() map[string]any {
	if p.App.Release == nil {
		return nil
	}
	return p.App.Release.Values
}

// Trial is a change to one pod.
type Trial struct {
	// Template stands in for the pod's own.
	Template map[string]any
	// Late changes the pod as the last webhook, so it sees injected containers.
	Late func(pod map[string]any) map[string]any
	// Forced has Late overrule the API server's own defaults too, as nothing in a
	// cluster can.
	Forced bool
	// Without is a mutator to leave out, as result.Change names it.
	Without string
}

// Try judges the pod again with a change, and its owner too where that is a
// built-in workload. The custom resource of a spawned pod keeps its findings.
func (p *Pod) Try(ctx context.Context, t Trial) (*Pod, error) {
	cl := *p.Cluster
	cl.Chain, cl.isTrial = cl.Chain.With(lateChange{admit.Webhook, t.Late}), true
	if t.Forced {
		cl.Chain = cl.Chain.With(lateChange{admit.InTree, t.Late})
	}
	cl.Chain = cl.Chain.Without(t.Without)
	if p.Spawned == nil {
		j, err := cl.Judge(ctx, p.App, p.Owner.With(predict.TemplatePath(p.Owner.GetKind()), t.Template))
		if err != nil {
			return nil, err
		}
		return j.Pods[0], ctx.Err()
	}
	tried := *p
	tried.Result.Changes, tried.demand.Owners = nil, nil
	cl.admitSpawned(ctx, &tried, t.Template)
	cl.doubtApproximate(ctx, &tried)
	tried.summarize(p.Owner)
	return &tried, ctx.Err()
}

type lateChange struct {
	phase  admit.Phase
	change func(map[string]any) map[string]any
}

func (l lateChange) Hook() admit.Hook {
	return admit.Hook{Phase: l.phase, Configuration: "~", Reinvoke: true} // sorts after every name
}

func (l lateChange) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	if req.Pod == nil || l.change == nil {
		return admit.Mutation{}
	}
	changed := l.change(req.Object.Object)
	if reflect.DeepEqual(changed, req.Object.Object) {
		return admit.Mutation{}
	}
	return admit.Mutation{Object: changed}
}
