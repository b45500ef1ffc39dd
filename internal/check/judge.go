package check

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
)

// Judgement is what one object of the inputs comes to.
type Judgement struct {
	Pods []*Pod
	// Findings belong to no single pod.
	Findings []result.Finding
	// NotPredicted marks a custom kind that may make pods, and is unknown.
	NotPredicted bool
}

// Pod is a predicted pod with what led to it.
type Pod struct {
	Result  result.Pod
	Cluster *Cluster
	App     *source.App
	// Owner is the object of the inputs that causes the pod, in its namespace.
	Owner *manifest.Object
	// Spawned is nil unless an operator makes the pod.
	Spawned *producer.Pod
	// Submitted is the pod as it is sent to the API server.
	Submitted map[string]any
	// Admitted is the pod at the end of the chain, with its own findings only.
	Admitted *admit.Admitted
	// Counted says that its run sums it against quotas.
	Counted bool

	// ancestors are the owner, then any ReplicaSet or Job between it and the pod.
	ancestors []*admit.Admitted
	// workloads are those between an operator and its pod.
	workloads []*admit.Admitted
	// claims is what admission said of the volume claims that the pod needs.
	claims admit.Outcome
	demand quota.Demand
	// optional marks a Helm test that the user did not ask about.
	optional bool
	// standsIn marks a pod that only shows how others will fare.
	standsIn bool
	// needsOtherApp says that it mounts a claim which another app deploys.
	needsOtherApp bool
	// index is its place among its owner's pods.
	index int
	// kept is set in a pod from the cache, which lacks most of the above. See Complete.
	kept cache.Lazy[podContent]
}

// judge is Judge for the object as it stands.
func (cl *Cluster) judge(ctx context.Context, app *source.App, object *manifest.Object) (Judgement, error) {
	hook, isTest := app.Hook(object)
	if isTest && app.Route.NeverTests {
		return Judgement{}, nil
	}
	deployed, err := cl.postRender.Object(object, app.Namespace)
	if err != nil {
		return Judgement{}, err
	}

	var j Judgement
	var loopsAt func(fieldpath.Path) bool
	switch kind := object.GroupVersionKind().GroupKind(); {
	case kube.IsWorkload(kind):
		pod, err := cl.workloadPod(ctx, app, deployed)
		if err != nil {
			return j, err
		}
		j.Pods = []*Pod{pod}
	case !kube.IsBuiltIn(kind.Group) && !discover.Declares(object):
		j, loopsAt = cl.spawnedPods(ctx, app, deployed)
	}
	j.Findings = append(j.Findings, cl.slips(app, object, len(j.Pods) > 0)...)
	implied := cl.Catalogue.Implied(deployed)
	j.Pods, j.Findings = append(j.Pods, cl.admitAll(ctx, deployed, implied.Pods)...), append(j.Findings, implied.Findings...)

	for i, pod := range j.Pods {
		pod.Cluster, pod.App, pod.Owner, pod.index = cl, app, object, i
		pod.optional, pod.standsIn = isTest && !cl.checker.options.Tests, pod.Spawned != nil && pod.Spawned.StandsIn
		pod.demand.Transient = pod.demand.Transient || hook != ""
		pod.Result.Hook = hook
		cl.doubtApproximate(ctx, pod)
		cl.admitClaims(ctx, pod)
		pod.summarize(deployed)
		j.Findings = append(j.Findings, pod.wrongValues(ctx)...)
		pod.blameMutators(ctx)
		pod.forgetTemplates()
	}
	j.Findings = append(j.Findings, cl.quantityFindings(object, deployed, loopsAt)...)
	return j, nil
}

// forgetTemplates drops the copies of a built-in workload's template that were
// admitted on the way to its pod. They are a third of a large run's memory.
func (p *Pod) forgetTemplates() {
	if p.Spawned != nil {
		return
	}
	for _, a := range p.ancestors {
		content := predict.TemplatePath(a.Object.GetKind()).Delete(a.Object.Object)
		a.Object, a.Received = &unstructured.Unstructured{Object: content}, nil
	}
}

// workloadPod follows a built-in workload down to its pod, admitting each
// object on the way.
func (cl *Cluster) workloadPod(ctx context.Context, app *source.App, owner *manifest.Object) (*Pod, error) {
	pod := &Pod{Submitted: owner.Object, Admitted: cl.submit(ctx, app, owner)}
	first := predict.Child{Count: result.Exactly(1)}
	for pod.Admitted.Pod == nil {
		child, err := predict.ChildOf(pod.Admitted.Object)
		if err != nil {
			return nil, owner.Errorf(nil, "predict its pods: %w", err)
		}
		if len(pod.ancestors) == 0 {
			first = child
		}
		pod.ancestors = append(pod.ancestors, pod.Admitted)
		pod.Submitted = child.Object
		pod.Admitted = cl.Chain.Admit(ctx, admit.Request{Namespace: pod.Admitted.Namespace, User: child.User}, child.Object)
	}

	count := cl.autoscalers.Count(owner.Ref(), first.Count)
	if owner.GetKind() == "DaemonSet" {
		if n, known := cl.Scheduler.DaemonNodes(pod.Admitted.Pod); known {
			count = result.Exactly(n)
		} else {
			count.Min = max(count.Min, n)
		}
	}
	if cl.Catalogue.Retires(owner) {
		count.Min = 0
	}
	pod.Result.Name, pod.Result.Count = owner.Ref().Name, count
	pod.demand = quota.Demand{Surge: surge(first.Surge, count), Transient: first.Transient}
	return pod, nil
}

func surge(allowed intstr.IntOrString, count result.Count) int64 {
	most := count.Min
	if count.Max != nil {
		most = *count.Max
	}
	extra, _ := intstr.GetScaledValueFromIntOrPercent(&allowed, int(most), true) // validation has reported a bad one
	return min(max(int64(extra), 0), most)
}
