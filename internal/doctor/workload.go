package doctor

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
)

var statusPath = fieldpath.Keys("status")

// workload is the topmost object whose pods podtailor can predict, or failing
// that, the pods of one unknown owner.
type workload struct {
	// owner is nil when only running pods tell what the pods look like.
	owner *manifest.Object
	// above are the unknown owners over it, nearest first.
	above []result.Ref

	// missing counts the pods that its workloads want and do not have.
	missing int64
	// refusal is the last that a controller reported. An event may be stale; a
	// condition is current.
	refusal          string
	refusalIsCurrent bool

	running, pending int64
	// unplaced is a pending pod, and notScheduled the scheduler's word on it.
	unplaced     *corev1.Pod
	notScheduled string
	// sample is the newest pod.
	sample *corev1.Pod
}

func (p *workload) observeWorkload(o *manifest.Object) {
	number := func(keys ...string) int64 {
		n, _, _ := unstructured.NestedInt64(o.Object, keys...)
		return n
	}
	if !kube.IsWorkload(o.GroupVersionKind().GroupKind()) {
		return
	}
	switch o.GetKind() {
	case "ReplicaSet", "ReplicationController", "StatefulSet":
		p.missing += max(number("spec", "replicas")-number("status", "replicas"), 0)
	case "DaemonSet":
		p.missing += max(number("status", "desiredNumberScheduled")-number("status", "currentNumberScheduled"), 0)
	case "Job":
		if suspended, _, _ := unstructured.NestedBool(o.Object, "spec", "suspend"); !suspended && !finished(o) && number("status", "active") == 0 {
			p.missing++
		}
	}
	// A Deployment whose ReplicaSet is itself refused has none to be short of pods.
	if message, ok := condition(o, "Progressing", "reason", "ReplicaSetCreateError"); ok {
		p.missing, p.refusal, p.refusalIsCurrent = p.missing+number("spec", "replicas"), message, true
	}
	if message, ok := condition(o, "ReplicaFailure", "status", "True"); ok {
		p.refusal, p.refusalIsCurrent = message, true
	}
}

// condition returns the message of a condition that has a value in a field.
func condition(o *manifest.Object, name, field, value string) (string, bool) {
	conditions, _ := statusPath.Key("conditions").Get(o.Object)
	list, _ := conditions.([]any)
	for _, element := range list {
		if c, _ := element.(map[string]any); c["type"] == name && c[field] == value {
			message, _ := c["message"].(string)
			return message, true
		}
	}
	return "", false
}

func finished(job *manifest.Object) bool {
	_, complete := condition(job, "Complete", "status", "True")
	_, failed := condition(job, "Failed", "status", "True")
	return complete || failed
}

func (p *workload) observePod(pod *corev1.Pod) {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable })
	if i >= 0 && pod.Spec.NodeName == "" {
		p.pending++
		p.unplaced, p.notScheduled = pod, pod.Status.Conditions[i].Message
	} else {
		p.running++
	}
	if p.sample == nil || p.sample.CreationTimestamp.Before(&pod.CreationTimestamp) {
		p.sample = pod
	}
}

// isIdle tells a workload that has no pod and will ask for none.
func (p *workload) isIdle() bool {
	return p.sample == nil && p.missing == 0 && p.owner.GetKind() != "CronJob" && kube.IsWorkload(p.owner.GroupVersionKind().GroupKind())
}

// beyondTemplate lists the containers of the newest pod that a built-in
// workload's template lacks.
func (p *workload) beyondTemplate() []string {
	if p.owner == nil || p.sample == nil || !kube.IsWorkload(p.owner.GroupVersionKind().GroupKind()) {
		return nil
	}
	spec := predict.TemplatePath(p.owner.GetKind()).Key("spec")
	var names []string
	for c := range result.Containers(&p.sample.Spec) {
		_, regular := spec.Key("containers").Named(c.Name).Get(p.owner.Object)
		if _, init := spec.Key("initContainers").Named(c.Name).Get(p.owner.Object); !regular && !init {
			names = append(names, c.Name)
		}
	}
	return names
}

// restarted is the newest pod as it would be created again, without what the
// server and the scheduler gave it.
func (p *workload) restarted() *manifest.Object {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: p.sample.ObjectMeta, Spec: p.sample.Spec}
	pod.Spec.NodeName, pod.Spec.Priority, pod.Spec.PreemptionPolicy, pod.Spec.Overhead, pod.Spec.EphemeralContainers = "", nil, nil, nil, nil
	var content map[string]any
	_ = manifest.Convert(pod, &content) // API types always convert
	return manifest.New(content, result.InCluster)
}
