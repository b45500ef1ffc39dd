package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// spawnedPods admits a custom resource, then the pods that its operator makes of it.
func (cl *Cluster) spawnedPods(ctx context.Context, app *source.App, owner *manifest.Object) (Judgement, func(fieldpath.Path) bool) {
	if owner.GetName() == "" && owner.GetGenerateName() != "" { // the operator sees it named
		owner = owner.With(fieldpath.Keys("metadata", "name"), owner.GetGenerateName()+kube.NameSuffix)
	}
	kind := owner.GroupVersionKind().GroupKind()
	if !cl.Catalogue.Takes(owner) {
		return Judgement{NotPredicted: !cl.Catalogue.MakesNoPods(kind) && !restricts(kind)}, nil
	}
	stored := cl.submit(ctx, app, owner)
	if cl.Rules.CRD(kind) == nil {
		stored.Assumptions = append(stored.Assumptions, fmt.Sprintf("the CRD of %s is not among the rules or inputs, and is assumed to accept it", owner.GetKind()))
	}
	// The operator sees the resource as mutated, pruned and defaulted.
	spawned := cl.Catalogue.Spawn(owner.Holding(stored.Object.Object))
	return Judgement{Pods: cl.admitAll(ctx, owner, spawned.Pods, stored), Findings: spawned.Findings}, spawned.LoopsAt
}

// admitAll admits the pods that operators make for one object.
func (cl *Cluster) admitAll(ctx context.Context, owner *manifest.Object, all []producer.Pod, ancestors ...*admit.Admitted) (pods []*Pod) {
	for i, made := range all {
		pod := &Pod{Spawned: &made, ancestors: ancestors}
		cl.admitSpawned(ctx, pod, made.Object)
		pod.Result.Name, pod.Result.Count, pod.Result.MadeBy = made.Name, made.Count, made.MadeBy
		// An autoscaler scales the first pod, if any others only pass, as a canary or a build does.
		if i == 0 && !slices.ContainsFunc(all[1:], func(p producer.Pod) bool { return p.Count.Min > 0 }) {
			pod.Result.Count = cl.autoscalers.Count(owner.Ref(), made.Count)
		}
		pod.demand.Surge = surge(made.Surge, pod.Result.Count)
		pods = append(pods, pod)
	}
	return pods
}

// admitSpawned admits content as the pod that an operator makes.
func (cl *Cluster) admitSpawned(ctx context.Context, pod *Pod, content map[string]any) {
	namespace := cl.Namespace(manifest.New(content, result.Origin{}).GetNamespace())
	req := admit.Request{Namespace: namespace, User: pod.Spawned.User, Spawned: true}
	if pod.workloads = nil; pod.Spawned.Workload != nil {
		var controller *authenticationv1.UserInfo
		content, controller = cl.admitVia(ctx, req, pod, content)
		req.User = cmp.Or(req.User, controller)
	}
	pod.Submitted, pod.Admitted = content, cl.Chain.Admit(ctx, req, content)
}
