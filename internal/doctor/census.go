package doctor

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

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

// isExamined leaves out the pods that are on their way out, and a kubelet's own.
func isExamined(pod *corev1.Pod) bool {
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return !static && pod.DeletionTimestamp == nil
}

func (c *census) count(pod *corev1.Pod) {
	if metav1.GetControllerOfNoCopy(pod) != nil && isExamined(pod) {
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
			c.visited[namespace] = c.client.EachPod(ctx, namespace, c.count) == nil
		}
		if !c.visited[namespace] {
			return 0, false
		}
	}
	selector := labels.SelectorFromValidatedSet(live.Identifying(pod))
	for _, existing := range c.labels[namespace] {
		if selector.Matches(labels.Set(existing)) {
			n++
		}
	}
	return n, true
}

func resembles(existing map[string]string, pod *check.Pod) bool {
	return labels.SelectorFromValidatedSet(live.Identifying(pod)).Matches(labels.Set(existing))
}
