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
func (cl *Cluster) check(ctx context.Context, run *Run, selected map[*source.App]bool) error {
	run.clusters = append(run.clusters, cl)
	// The apps outside the selection matter only for the quota that they use.
	hasQuotas := len(cl.Rules.OfKind("", "ResourceQuota")) > 0
	inputs := slices.DeleteFunc(cl.withoutOffspring(), func(in input) bool { return !selected[in.app] && !hasQuotas })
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

	var summed, undeployed []*Pod
	counted, namespaces := map[result.Ref]bool{}, map[string]bool{}
	for i, j := range judged {
		app, ref := inputs[i].app, inputs[i].object.Ref()
		if app.NotDeployed != "" {
			j, errs[i] = j.whole(inputs[i]), nil
		}
		if errs[i] != nil {
			run.failures[app] = append(run.failures[app], errs[i])
			continue
		}
		if selected[app] {
			run.add(inputs[i], j)
		}
		for _, pod := range j.Pods {
			namespaces[pod.Result.Namespace] = namespaces[pod.Result.Namespace] || selected[app]
			runs := !pod.optional && (pod.Spawned == nil || !pod.Spawned.StandsIn)
			// Two apps may spell one object, but a cluster runs it once.
			switch pod.Counted = runs && !counted[ref] && app.NotDeployed == ""; {
			case pod.Counted && selected[app]:
				summed = append(summed, pod)
			case pod.Counted:
				summed, run.Others = append(summed, pod), append(run.Others, pod)
			case runs && selected[app] && app.NotDeployed != "":
				undeployed = append(undeployed, pod)
			}
		}
		counted[ref] = inputs[i].object.GetName() != ""
	}
	summed = slices.DeleteFunc(summed, func(pod *Pod) bool { return !namespaces[pod.Result.Namespace] })
	cl.checkAlone(run, undeployed)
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
	run.addFindings("", cl.Name, append(findings, cl.ignored()...))
	cl.addRollouts(run, summed)
	run.Result.Assumptions = append(run.Result.Assumptions, slices.Concat(cl.replacements, cl.surprisingRules(run.Pods))...)
	// The cluster that only declares the apps of others needs none.
	if !cl.hasRules && (len(summed) > 0 || !slices.ContainsFunc(run.Apps, func(app *source.App) bool { return app.Cluster != cl.Name })) {
		run.Result.Assumptions = append(run.Result.Assumptions, cl.noRules())
	}
	return nil
}

// add takes in the judgement of one object.
func (r *Run) add(in input, j Judgement) {
	r.addFindings(in.app.Name, in.app.Cluster, locate(in.app, in.object, j.Findings))
	if j.NotPredicted {
		r.Result.NotPredicted = append(r.Result.NotPredicted, in.object.Ref())
	}
	for _, pod := range j.Pods {
		r.Pods, r.Result.Pods = append(r.Pods, pod), append(r.Result.Pods, &pod.Result)
	}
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
