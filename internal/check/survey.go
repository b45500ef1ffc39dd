package check

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// check judges every object of the cluster's apps, on all cores, and adds the
// outcome to run in the order of the inputs. An object that cannot be judged is
// an error of the result, and hides no other.
func (cl *Cluster) check(ctx context.Context, run *Run) error {
	inputs := cl.withoutOffspring()
	judged, errs := make([]Judgement, len(inputs)), make([]error, len(inputs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, in := range inputs {
		group.Go(func() error {
			// Upstream code expects objects that a server has let through.
			defer func() {
				if cause := recover(); cause != nil {
					errs[i] = in.object.Errorf(nil, "podtailor failed on this object, which is a bug: %v", cause)
				}
			}()
			if ctx.Err() == nil {
				judged[i], errs[i] = cl.Judge(ctx, in.app, in.object)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	var summed []*Pod
	counted := map[result.Ref]bool{}
	for i, j := range judged {
		if errs[i] != nil {
			run.Result.Errors = append(run.Result.Errors, errs[i].Error())
			continue
		}
		app, ref := inputs[i].app, inputs[i].object.Ref()
		run.addFindings(app.Name, cl.Name, locate(app, inputs[i].object, j.Findings))
		if j.NotPredicted {
			run.Result.NotPredicted = append(run.Result.NotPredicted, ref)
		}
		for _, pod := range j.Pods {
			run.Pods, run.Result.Pods = append(run.Pods, pod), append(run.Result.Pods, &pod.Result)
			// Two apps may spell one object, but a cluster runs it once.
			if pod.Counted = !counted[ref] && !pod.optional && (pod.Spawned == nil || !pod.Spawned.StandsIn); pod.Counted {
				summed = append(summed, pod)
			}
		}
		counted[ref] = inputs[i].object.GetName() != ""
	}
	// One wrong value can reach many objects.
	run.Result.Findings = withoutRepeats(run.Result.Findings)

	uses, findings := cl.Capacity(summed)
	for _, use := range uses {
		use.Cluster = cl.Name
		run.Result.Quotas = append(run.Result.Quotas, use)
	}
	for i, f := range findings {
		findings[i].Heaviest = heaviest(f, summed)
	}
	run.addFindings("", cl.Name, findings)
	run.Result.Assumptions = append(run.Result.Assumptions, cl.replacements...)
	// The cluster that only declares the apps of others needs none.
	if !cl.hasRules && (len(summed) > 0 || !slices.ContainsFunc(run.Apps, func(app *source.App) bool { return app.Cluster != cl.Name })) {
		run.Result.Assumptions = append(run.Result.Assumptions, cl.noRules())
	}
	return nil
}

// Capacity sets all replicas of some pods, real or tried, against the quotas.
func (cl *Cluster) Capacity(pods []*Pod) ([]result.QuotaUse, []result.Finding) {
	demands := make([]quota.Demand, len(pods))
	for i, pod := range pods {
		demands[i] = pod.demand
	}
	return cl.quotas.Capacity(demands)
}

// withoutOffspring leaves out the ReplicaSets and Pods that an export from a
// cluster holds beside the workloads that made them.
func (cl *Cluster) withoutOffspring() []input {
	present := map[result.Ref]bool{}
	for _, in := range cl.inputs {
		present[in.object.Ref()] = true
	}
	return slices.DeleteFunc(slices.Clone(cl.inputs), func(in input) bool {
		owner := metav1.GetControllerOf(in.object)
		if owner == nil || owner.Kind == in.object.GetKind() || owner.Kind == "Pod" {
			return false
		}
		return kube.IsWorkload(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()) &&
			present[result.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: in.object.GetNamespace(), Name: owner.Name}]
	})
}

func withoutRepeats(findings []result.Finding) []result.Finding {
	type key struct {
		app, cluster, message string
		origin                result.Origin
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(findings, func(f result.Finding) bool {
		k := key{f.App, f.Cluster, f.Message, f.Origin}
		repeated := seen[k] && f.Stage == result.StageValues
		seen[k] = true
		return repeated
	})
}
