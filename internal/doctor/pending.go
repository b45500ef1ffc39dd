package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/result"
)

// patience is how long a pod may wait for the default scheduler's first word.
const patience = time.Minute

// cannotStart are the reasons for which a kubelet keeps a container waiting until
// someone acts.
var cannotStart = []string{"CreateContainerConfigError", "CreateContainerError", "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"}

// pendingPod is a pod that exists and may not start by itself.
type pendingPod struct {
	*corev1.Pod
	// cause has no message for a pod that is on a node and may just be starting.
	cause result.Finding
	// unschedulable says that the cause is the scheduler's own verdict.
	unschedulable bool
}

// pendingOf returns nil for a pod that has started, or is too young to tell.
func pendingOf(pod *corev1.Pod, now time.Time) *pendingPod {
	if pod.Status.Phase != corev1.PodPending {
		return nil
	}
	because := func(stage result.Stage, message, hint string) *pendingPod {
		return &pendingPod{Pod: pod, cause: result.Finding{Stage: stage, Severity: result.Error, Message: message, Hint: hint, Origin: result.InCluster}}
	}
	if pod.Spec.NodeName != "" {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if w := status.State.Waiting; w != nil && slices.Contains(cannotStart, w.Reason) {
				return because(result.StageKubelet, fmt.Sprintf("container %s cannot start: %s: %s", status.Name, w.Reason, w.Message), "")
			}
		}
		// The kubelet mounts the volumes before it starts anything.
		started := func(status corev1.ContainerStatus) bool { return status.State.Waiting == nil }
		if slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), started) || len(pod.Spec.Volumes) == 0 {
			return nil
		}
		return because(result.StageKubelet, "", "")
	}
	var gates []string
	for _, gate := range pod.Spec.SchedulingGates {
		gates = append(gates, gate.Name)
	}
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled && c.Message != "" })
	switch {
	case len(gates) > 0:
		return because(result.StageScheduler, "the pod is held by scheduling gate "+strings.Join(gates, " and "), "the controller that a gate is named after must remove it; see whether that runs")
	case i >= 0:
		p := because(result.StageScheduler, pod.Status.Conditions[i].Message, "")
		p.unschedulable = true
		return p
	case pod.Spec.SchedulerName != corev1.DefaultSchedulerName || now.Sub(pod.CreationTimestamp.Time) > patience:
		return because(result.StageScheduler, fmt.Sprintf("scheduler %q has not looked at the pod", pod.Spec.SchedulerName), "see whether a scheduler of that name runs")
	}
	return nil
}
