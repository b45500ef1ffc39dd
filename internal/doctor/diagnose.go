package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	client    *live.Client
	inventory *inventory
	inUse     *rules.Set
	// quotas has the use of this moment, against which a missing pod is judged.
	quotas   *quota.Quotas
	pods     []*check.Pod
	findings []result.Finding
	errors   []string
	examined int
}

func newDiagnosis(client *live.Client, w *inventory, inUse *rules.Set) (*diagnosis, error) {
	quotas, err := quota.New(inUse, nil)
	return &diagnosis{client: client, inventory: w, inUse: inUse, quotas: quotas, findings: []result.Finding{}}, err
}

func (d *diagnosis) add(ctx context.Context, checker *check.Checker, batch []*workload) error {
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
		run, err := checker.RunApps(ctx, []*source.App{{Route: source.Manifests, Objects: objects}})
		if err != nil {
			return err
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
	for _, p := range batch {
		for _, pod := range p.verdicts(byOwner) {
			d.examined++
			if d.observe(ctx, p, pod); pod.Result.Verdict != result.Fits {
				d.pods = append(d.pods, pod)
			}
		}
	}
	return nil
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
	if len(sampled) == 0 || p.owner == nil {
		return slices.Concat(predicted, sampled)
	}
	unknown := slices.DeleteFunc(p.beyondTemplate(), func(name string) bool {
		return slices.ContainsFunc(predicted[0].Result.Containers, func(c result.Container) bool { return c.Name == name })
	})
	// While a rollout is stuck, the newest pod is of an older template.
	if len(unknown) == 0 || predicted[0].Result.Verdict != result.Fits || p.missing > 0 {
		return predicted
	}
	r := &sampled[0].Result
	r.Name, r.Owner, r.Count = predicted[0].Result.Name, predicted[0].Result.Owner, predicted[0].Result.Count
	for i, c := range r.Containers {
		if slices.Contains(unknown, c.Name) {
			r.Containers[i].AddedBy = "a webhook that podtailor does not know"
		}
	}
	return sampled
}

// observe sets what the cluster shows beside a verdict.
func (d *diagnosis) observe(ctx context.Context, p *workload, pod *check.Pod) {
	r := &pod.Result
	if n := len(p.above); n > 0 {
		if top := p.above[n-1]; !kube.IsBuiltIn(schema.FromAPIVersionAndKind(top.APIVersion, top.Kind).Group) {
			r.MadeBy = "the operator of " + top.String()
		}
	}
	seen := result.Observed{Running: p.running, Pending: p.pending, Missing: p.missing}
	if pod.Spawned != nil {
		// The workload's counts are over all kinds of pod that its operator makes.
		existing, visible := d.inventory.census.like(ctx, pod)
		if p.unplaced == nil || !resembles(p.unplaced.Labels, pod) {
			seen.Pending = 0
		}
		seen.Running, seen.Missing = max(existing-seen.Pending, 0), 0
		if visible {
			seen.Missing = max(r.Count.Min-existing, 0)
		}
	}
	r.Observed = &seen

	has := func(stage result.Stage) bool {
		return slices.ContainsFunc(r.Findings, func(f result.Finding) bool { return f.Severity == result.Error && f.Stage == stage })
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f result.Finding) bool { return f.Severity == result.Warning })
	if seen.Missing > 0 {
		switch stage := live.StageOf(p.refusal); {
		case p.refusal != "" && has(stage):
		case p.refusalIsCurrent || p.refusal != "" && stage != result.StageQuota:
			r.Findings = slices.Insert(r.Findings, 0, reported(stage, p.refusal))
		case !has(result.StageQuota) && (p.refusal != "" || pod.Spawned != nil):
			// An operator logs its refusal where no client can read it.
			for _, f := range d.quotas.Validate(ctx, &pod.Admitted.Request).Findings {
				f.Severity, f.Hint = result.Error, ""
				r.Findings = append(r.Findings, f)
			}
		}
	}
	if seen.Pending > 0 && !has(result.StageScheduler) {
		r.Findings = append(r.Findings, reported(result.StageScheduler, p.notScheduled))
	}
	pod.Settle()
}

func reported(stage result.Stage, message string) result.Finding {
	if _, cause, ok := strings.Cut(message, "rror creating: "); ok {
		message = cause
	}
	return result.Finding{Stage: stage, Severity: result.Error, Message: message, Origin: result.InCluster}
}

// finish finds the cures, and puts what is stuck first.
func (d *diagnosis) finish(ctx context.Context, checker *check.Checker, namespace string) (*result.Result, error) {
	r := &result.Result{
		SchemaVersion: result.SchemaVersion, Pods: []*result.Pod{}, Findings: d.findings, NotPredicted: []result.Ref{}, Errors: d.errors,
		Quotas: d.quotas.InUse(namespace), Examined: &d.examined,
	}
	for _, what := range d.inventory.unread {
		r.Findings = append(r.Findings, result.Finding{Stage: result.StageSource, Severity: result.Undecided, Message: what})
	}
	var err error
	if r.Assumptions, err = d.findSettings(ctx, checker); err != nil {
		return nil, err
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
