package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/result"
)

// Deletions are what must be deleted for fixes to act.
type Deletions struct {
	// Before come before the change is deployed, for the Objects that cannot be updated.
	Before  []result.Step
	Objects []result.Ref
	// After are for pending pods that nothing would replace.
	After []result.Step
}

// Deletions looks in the cluster for what stands in the way of the fixes that led to run.
func (c *Client) Deletions(ctx context.Context, run *check.Run, fixes []result.Fix) (Deletions, error) {
	var d Deletions
	var fixed []*check.Pod
	inTemplate := map[*check.Pod]bool{}
	for _, pod := range run.Pods {
		for _, fix := range fixes {
			if fix.Pod == pod.Result.Namespace+"/"+pod.Result.Name || fix.Pod == "" && fix.Object == pod.Result.Owner {
				fixed = append(fixed, pod)
				inTemplate[pod] = inTemplate[pod] || fix.Route != result.RouteProfile && fix.Route != result.RoutePolicy
			}
		}
	}
	fixed = slices.Compact(fixed)
	replicas, err := c.replicas(ctx, fixed)
	if err != nil {
		return d, err
	}
	for _, pod := range fixed {
		owner := pod.Result.Owner
		if pod.Spawned == nil && pod.Result.Hook == "" && (owner.Kind == "Pod" || owner.Kind == "Job" && inTemplate[pod]) {
			existing, err := c.metadataOf(ctx, pod.Owner)
			if err != nil && !apierrors.IsForbidden(err) {
				return d, err
			}
			if err == nil && existing != nil {
				d.Objects, d.Before = append(d.Objects, owner), append(d.Before, result.Step{
					Text:    fmt.Sprintf("%s exists, and an update cannot change its pod. Delete it before you deploy the change.", owner),
					Command: c.Command("kubectl", "delete", strings.ToLower(owner.Kind), owner.Name, "-n", owner.Namespace),
				})
			}
			continue
		}
		var names []string
		for _, replica := range replicas[pod] {
			// Only these two replace a pending pod when their template changes.
			controller := metav1.GetControllerOfNoCopy(replica)
			replaced := inTemplate[pod] && controller != nil && (controller.Kind == "ReplicaSet" || controller.Kind == "DaemonSet") && owner.Kind != "ReplicaSet"
			if replica.Status.Phase == corev1.PodPending && replica.Spec.NodeName == "" && !replaced {
				names = append(names, replica.Name)
			}
		}
		if owner.Kind == "Deployment" && !inTemplate[pod] {
			retries, err := c.retries(ctx, owner)
			if err != nil && !apierrors.IsForbidden(err) {
				return d, err
			}
			d.After = append(d.After, retries...)
		}
		if len(names) > 0 {
			d.After = append(d.After, result.Step{
				Text:    fmt.Sprintf("Once the change is deployed, delete the pending pods of %s, since nothing else replaces them.", owner),
				Command: c.DeletePods(pod.Result.Namespace, names),
			})
		}
	}
	return d, nil
}

// retries spares the user the minutes for which a ReplicaSet waits after many refusals.
func (c *Client) retries(ctx context.Context, deployment result.Ref) (steps []result.Step, err error) {
	err = Each(ctx, c.Typed.AppsV1().ReplicaSets(deployment.Namespace).List, metav1.ListOptions{}, func(set *appsv1.ReplicaSet) {
		owner := metav1.GetControllerOfNoCopy(set)
		if owner != nil && owner.Kind == deployment.Kind && owner.Name == deployment.Name && set.Status.Replicas == 0 && ptr.Deref(set.Spec.Replicas, 1) > 0 {
			steps = append(steps, result.Step{
				Text:    fmt.Sprintf("%s tries again within 17 minutes. To have it try now, delete its empty ReplicaSet, which it makes anew.", deployment),
				Command: c.Command("kubectl", "delete", "replicaset", set.Name, "-n", set.Namespace, "--ignore-not-found"),
			})
		}
	})
	return steps, err
}

// DeletePods is the command that deletes pods. Their controller may have been quicker.
func (c *Client) DeletePods(namespace string, names []string) string {
	return c.Command(slices.Concat([]string{"kubectl", "delete", "pod"}, names, []string{"-n", namespace, "--ignore-not-found"})...)
}
