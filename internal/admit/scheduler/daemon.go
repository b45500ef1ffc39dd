package scheduler

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"

	"podtailor.dev/podtailor/internal/admit"
)

// DaemonNodes counts the nodes on which a DaemonSet runs the given pod. The
// count is not known when the rules hold no Node, or a NodePool that can launch
// more nodes for it; n is then the least that it can be.
func (s *Scheduler) DaemonNodes(pod *corev1.Pod) (n int64, known bool) {
	c := asDaemon(pod)
	grows := c.Spec.NodeName == "" && slices.ContainsFunc(s.pools, func(p *pool) bool { return p.try(c).eligible() })
	return int64(len(s.daemonAttempts(c))), len(s.nodes) > 0 && !grows
}

// asDaemon gives a pod the tolerations that the DaemonSet controller adds.
func asDaemon(pod *corev1.Pod) *candidate {
	pod = pod.DeepCopy()
	daemonutil.AddOrUpdateDaemonPodTolerations(&pod.Spec)
	c := newCandidate(pod)
	c.daemon = true
	return c
}

// daemonAttempts tries the nodes for which the controller makes a pod.
func (s *Scheduler) daemonAttempts(c *candidate) []attempt {
	var attempts []attempt
	for _, n := range s.eligibleNodes(c) {
		if c.Spec.NodeName == "" || c.Spec.NodeName == n.Name {
			attempts = append(attempts, n.try(c))
		}
	}
	return attempts
}

// placeDaemon needs every one of a DaemonSet's nodes to hold the pod.
func (s *Scheduler) placeDaemon(c *candidate) admit.Outcome {
	attempts := s.daemonAttempts(asDaemon(c.Pod))
	var failed []attempt
	assumed := sets.New[string]()
	for _, a := range attempts {
		if !a.fits() {
			failed = append(failed, a)
		}
		assumed.Insert(a.assumptions...)
	}
	if len(failed) > 0 {
		return unschedulable(c, fmt.Sprintf("%d/%d nodes of the DaemonSet cannot hold its pod", len(failed), len(attempts)), failed)
	}
	return admit.Outcome{Assumptions: sets.List(assumed)}
}
