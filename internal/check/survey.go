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
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// part is the objects of one app, and what each comes to.
type part struct {
	app      *source.App
	selected bool
	objects  []*manifest.Object
	judged   []Judgement
	errs     []error
	advice   []result.Finding
	// restored says that judged and advice are from the cache.
	restored bool
}

// parts lists the apps that need judging. Those outside the selection matter only
// for the quota that they use.
func (cl *Cluster) parts(selected map[*source.App]bool) (parts []*part) {
	hasQuotas := len(cl.Rules.OfKind("", "ResourceQuota")) > 0
	for _, in := range cl.withoutOffspring() {
		if !selected[in.app] && !hasQuotas {
			continue
		}
		if len(parts) == 0 || parts[len(parts)-1].app != in.app {
			parts = append(parts, &part{app: in.app, selected: selected[in.app]})
		}
		p := parts[len(parts)-1]
		p.objects, p.judged, p.errs = append(p.objects, in.object), append(p.judged, Judgement{}), append(p.errs, nil)
	}
	return parts
}

// judgeAll judges on all cores what the cache does not hold.
func (cl *Cluster) judgeAll(ctx context.Context, parts []*part) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	cl.keeper = cl.newKeeper(parts)
	for _, p := range parts {
		group.Go(func() error {
			p.restored = cl.keeper.restore(p)
			return nil
		})
	}
	_ = group.Wait() // no function fails
	// This changes the apps above each one too, so it waits until all have been read.
	for _, p := range parts {
		if !p.restored {
			group.Go(func() error {
				p.app.Complete()
				return nil
			})
		}
	}
	_ = group.Wait() // nor does one of these
	for _, p := range parts {
		for i := 0; i < len(p.objects) && !p.restored; i++ {
			group.Go(func() error {
				// Upstream code expects objects that a server has let through.
				defer func() {
					if cause := recover(); cause != nil {
						p.errs[i] = p.objects[i].Errorf(nil, "podtailor failed on this object, which is a bug: %v", cause)
					}
				}()
				if ctx.Err() == nil {
					p.judged[i], p.errs[i] = cl.Judge(ctx, p.app, p.objects[i])
				}
				if p.app.NotDeployed != "" {
					p.judged[i], p.errs[i] = p.judged[i].whole(input{p.app, p.objects[i]}), nil
				}
				return ctx.Err()
			})
		}
	}
	return group.Wait()
}

// check judges every object of the cluster's apps, and adds the outcome to run in
// the order of the inputs. An object that cannot be judged is an error of the
// result, and hides no other.
func (cl *Cluster) check(ctx context.Context, run *Run, selected map[*source.App]bool) error {
	run.clusters = append(run.clusters, cl)
	parts := cl.parts(selected)
	if err := cl.judgeAll(ctx, parts); err != nil {
		return err
	}

	var summed, undeployed []*Pod
	counted, namespaces := map[result.Ref]bool{}, map[string]bool{}
	for _, p := range parts {
		run.parts[p.app] = p
		for i, j := range p.judged {
			if p.errs[i] != nil {
				run.failures[p.app] = append(run.failures[p.app], p.errs[i])
				continue
			}
			if p.selected {
				run.add(input{p.app, p.objects[i]}, j)
			}
			ref := p.objects[i].Ref()
			for _, pod := range j.Pods {
				namespaces[pod.Result.Namespace] = namespaces[pod.Result.Namespace] || p.selected
				runs := !pod.optional && !pod.standsIn
				// Two apps may spell one object, but a cluster runs it once.
				switch pod.Counted = runs && !counted[ref] && p.app.NotDeployed == ""; {
				case pod.Counted && p.selected:
					summed = append(summed, pod)
				case pod.Counted:
					summed, run.Others = append(summed, pod), append(run.Others, pod)
				case runs && p.selected && p.app.NotDeployed != "":
					undeployed = append(undeployed, pod)
				}
			}
			counted[ref] = p.objects[i].GetName() != ""
		}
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
		findings[i] = cl.doubtCapacity(f, summed)
		findings[i].Heaviest = heaviest(findings[i], summed)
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
