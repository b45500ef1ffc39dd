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

// SharedTaints gives the taints that every node and pool has, and that the pod does
// not tolerate. They keep no pod to some nodes, since there are no others.
func (s *Scheduler) SharedTaints(pod *corev1.Pod) (shared []corev1.Taint) {
	anywhere := pod.DeepCopy()
	anywhere.Spec.NodeSelector, anywhere.Spec.Affinity = nil, nil
	failed, _ := s.search(newCandidate(anywhere))
	for i, a := range failed {
		if i == 0 {
			shared = slices.Clone(a.taints)
		}
		shared = slices.DeleteFunc(shared, func(taint corev1.Taint) bool {
			return reportsState(taint) || !slices.ContainsFunc(a.taints, func(other corev1.Taint) bool { return other.ToString() == taint.ToString() })
		})
	}
	return shared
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
