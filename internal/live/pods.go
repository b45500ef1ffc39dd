package live

import (
	"context"
	"fmt"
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
	unfinished := metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
	if err := Each(ctx, c.Typed.CoreV1().Pods(namespace).List, unfinished, visit); err != nil {
		return fmt.Errorf("list pods: %w", err)
	}
	return nil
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
