package doctor

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/result"
)

// workload is the topmost object whose pods podtailor can predict, or failing
// that, the pods of one unknown owner.
type workload struct {
	// owner is nil when only running pods tell what the pods look like.
	owner *manifest.Object
	// above are the unknown owners over it, nearest first.
	above []result.Ref
	// controllers are the owner, if it is built in, and those below it.
	controllers []*controller

	// pods counts those that exist, and pending holds those that do not start.
	pods    int64
	pending []*pendingPod
	// sample is the newest pod.
	sample *corev1.Pod
}

func (p *workload) missing() (n int64) {
	for _, c := range p.controllers {
		n += c.missing()
	}
	return n
}

// isIdle tells a workload that has no pod and will ask for none.
func (p *workload) isIdle() bool {
	return p.sample == nil && p.missing() == 0 && p.owner.GetKind() != "CronJob" && kube.IsWorkload(p.owner.GroupVersionKind().GroupKind())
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
