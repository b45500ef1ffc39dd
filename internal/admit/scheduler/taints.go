package scheduler

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// BlockingTaints lists the ways in which tolerations alone make a pod
// schedulable. Each entry is the untolerated taints of some nodes or pools that
// the pod selects and otherwise fits; tolerating any one entry is enough, and
// the shortest comes first.
//
// It is empty for a pod that already has a place, and for one that asks for no
// particular nodes, since a taint is there to keep just such pods away. Taints
// that report a node's state, such as a cordon, are never offered.
func (s *Scheduler) BlockingTaints(pod *corev1.Pod) [][]corev1.Taint {
	c := newCandidate(pod)
	if c.daemon || c.Spec.NodeName != "" {
		return nil
	}
	failed, _ := s.search(c)
	return blockingTaints(c, failed)
}

func blockingTaints(c *candidate, failed []attempt) [][]corev1.Taint {
	if !c.selects() {
		return nil
	}
	var ways [][]corev1.Taint
	seen := map[string]bool{}
	for _, a := range failed {
		if len(a.taints) == 0 || !a.hasRoom() || slices.ContainsFunc(a.taints, reportsState) {
			continue
		}
		if key := describeTaints(a.taints); !seen[key] {
			seen[key] = true
			ways = append(ways, a.taints)
		}
	}
	slices.SortStableFunc(ways, func(a, b []corev1.Taint) int { return cmp.Compare(len(a), len(b)) })
	return ways
}

func reportsState(taint corev1.Taint) bool {
	return slices.ContainsFunc([]string{
		"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "karpenter.sh/", "ToBeDeletedByClusterAutoscaler",
	}, func(prefix string) bool { return strings.HasPrefix(taint.Key, prefix) })
}

func describeTaints(taints []corev1.Taint) string {
	names := make([]string, len(taints))
	for i := range taints {
		names[i] = taints[i].ToString()
	}
	slices.Sort(names)
	return strings.Join(names, " and ")
}
