package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/check"
)

// EachPod visits the pods of a namespace, or of all for "", that have not finished.
func (c *Client) EachPod(ctx context.Context, namespace string, visit func(*corev1.Pod)) error {
	if c.pods == nil {
		unfinished := metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
		if err := Each(ctx, c.Typed.CoreV1().Pods(namespace).List, unfinished, visit); err != nil {
			return fmt.Errorf("list pods: %w", err)
		}
		return nil
	}
	namespaces := []string{namespace}
	if namespace == "" {
		namespaces = slices.Sorted(maps.Keys(c.pods))
	}
	for _, name := range namespaces {
		for _, data := range c.pods[name] {
			pod := &corev1.Pod{}
			if err := pod.Unmarshal(data); err != nil {
				return fmt.Errorf("list pods: %w", err)
			}
			visit(pod)
		}
	}
	return nil
}

// listAllPods visits every pod, and keeps for EachPod those that have not finished.
func (c *Client) listAllPods(ctx context.Context, visit func(*corev1.Pod)) error {
	kept := map[string][][]byte{}
	var failed error
	err := Each(ctx, c.Typed.CoreV1().Pods("").List, metav1.ListOptions{}, func(pod *corev1.Pod) {
		pod.ManagedFields = nil
		if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
			data, err := pod.Marshal()
			kept[pod.Namespace], failed = append(kept[pod.Namespace], data), cmp.Or(failed, err)
		}
		visit(pod)
	})
	if err = cmp.Or(err, failed); err == nil {
		c.pods = kept
	}
	return err
}

// replicas finds the existing replicas of predicted pods, as far as RBAC shows them.
func (c *Client) replicas(ctx context.Context, pods []*check.Pod) (map[*check.Pod][]*corev1.Pod, error) {
	found := map[*check.Pod][]*corev1.Pod{}
	for namespace, pods := range byNamespace(pods) {
		err := c.EachPod(ctx, namespace, func(existing *corev1.Pod) {
			for _, pod := range pods {
				if existing.DeletionTimestamp == nil && isReplica(existing, pod) {
					found[pod] = append(found[pod], existing)
				}
			}
		})
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return found, nil
}

func byNamespace(pods []*check.Pod) map[string][]*check.Pod {
	all := map[string][]*check.Pod{}
	for _, pod := range pods {
		all[pod.Result.Namespace] = append(all[pod.Result.Namespace], pod)
	}
	return all
}

// isReplica reports whether a pod in the predicted one's namespace is a replica of it.
func isReplica(existing *corev1.Pod, pod *check.Pod) bool {
	var selector map[string]string
	switch kind := pod.Owner.GetKind(); {
	case pod.Spawned != nil:
		selector = Identifying(pod)
	case kind == "Pod":
		return existing.Name == pod.Owner.GetName()
	case kind == "Job":
		selector = map[string]string{batchv1.JobNameLabel: pod.Owner.GetName()}
	default:
		selector, _, _ = unstructured.NestedStringMap(pod.Owner.Object, "spec", "selector", "matchLabels")
	}
	return len(selector) > 0 && labels.SelectorFromValidatedSet(selector).Matches(labels.Set(existing.Labels))
}

// Identifying gives the labels that say which instance an operator's pod is of, and
// which part of it. The others hold hashes, ordinals and state, which differ.
func Identifying(pod *check.Pod) labels.Set {
	set := labels.Set{}
	for key, value := range pod.Admitted.Pod.Labels {
		if value == pod.Owner.GetName() || strings.HasSuffix(key, "/component") || key == "app.kubernetes.io/name" {
			set[key] = value
		}
	}
	return set
}
