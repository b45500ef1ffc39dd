package doctor

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/live"
)

// census counts the pods that operators have made, by their labels.
type census struct {
	client *live.Client
	// namespace is the one that doctor examines, or empty for all.
	namespace string
	labels    map[string][]map[string]string
	// visited says of each other namespace that was asked for whether it could be read.
	visited map[string]bool
}

// eachPod visits the pods that run or wait to, other than a kubelet's own.
func eachPod(ctx context.Context, client *live.Client, namespace string, visit func(*corev1.Pod)) error {
	unfinished := metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
	err := live.Each(ctx, client.Typed.CoreV1().Pods(namespace).List, unfinished, func(pod *corev1.Pod) {
		if _, static := pod.Annotations[corev1.MirrorPodAnnotationKey]; !static && pod.DeletionTimestamp == nil {
			visit(pod)
		}
	})
	if err != nil {
		return fmt.Errorf("list pods: %w", err)
	}
	return nil
}

func (c *census) count(pod *corev1.Pod) {
	if metav1.GetControllerOfNoCopy(pod) != nil {
		c.labels[pod.Namespace] = append(c.labels[pod.Namespace], pod.Labels)
	}
}

// like counts the existing pods that resemble a spawned one. An operator may put
// it beyond the namespace examined, as ARC does a listener, where it need not be
// visible.
func (c *census) like(ctx context.Context, pod *check.Pod) (n int64, visible bool) {
	namespace := pod.Result.Namespace
	if c.namespace != "" && namespace != c.namespace {
		if _, ok := c.visited[namespace]; !ok {
			c.visited[namespace] = eachPod(ctx, c.client, namespace, c.count) == nil
		}
		if !c.visited[namespace] {
			return 0, false
		}
	}
	for _, labels := range c.labels[namespace] {
		if resembles(labels, pod) {
			n++
		}
	}
	return n, true
}

// resembles compares the labels that say which instance and which part of it a
// pod is. The others hold hashes, ordinals and state, which differ.
func resembles(existing map[string]string, pod *check.Pod) bool {
	for key, value := range pod.Admitted.Pod.Labels {
		identifies := value == pod.Owner.GetName() || strings.HasSuffix(key, "/component") || key == "app.kubernetes.io/name"
		if identifies && existing[key] != value {
			return false
		}
	}
	return true
}
