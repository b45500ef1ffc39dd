// Package scheduler says whether any Node or Karpenter NodePool among the rules
// can take a pod, by the scheduler's own predicates.
//
// Every node is assumed to be empty: the question is whether a pod can ever run,
// not whether there is room today. Only its own replicas are set against it.
// Rules without nodes and pools give no finding.
package scheduler

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Scheduler places pods. It is safe for concurrent use.
type Scheduler struct {
	// targets holds the nodes, then the pools.
	targets  []target
	pools    []*pool
	byName   map[string]*node
	snapshot bool
	// closed says that the nodes are all that there are, and that no autoscaler
	// is likely to add any.
	closed bool
	// partlyHidden says that a snapshot could not read the nodes, or the pools.
	partlyHidden bool
	index
}

// target is a node, or a pool that can launch one.
type target interface {
	try(c *candidate) attempt
	// hasLabel reports whether the target's nodes can have a label of this key.
	hasLabel(key string) bool
	// domains gives the values of a label on its nodes, and how many more there
	// may be. Nodes without the label are in no domain, and so have no bound.
	domains(c *candidate, key string) (values []string, more int64)
	// room is how many pods with these requests it holds.
	room(requests corev1.ResourceList) int64
}

// New reads the Nodes and NodePools of set.
func New(set *rules.Set) (*Scheduler, error) {
	s := &Scheduler{
		snapshot: set.Snapshot, closed: set.Snapshot, byName: map[string]*node{},
		partlyHidden: slices.ContainsFunc(set.Hidden, func(h rules.Hidden) bool { return h.Stage == result.StageScheduler }),
	}
	shapes := shapes{}
	for _, source := range set.OfKind("", "Node") {
		n, err := newNode(source, set.Snapshot, shapes)
		if err != nil {
			return nil, err
		}
		s.nodes, s.targets, s.byName[n.Name] = append(s.nodes, n), append(s.targets, n), n
		// An instance type is a cloud's, whose autoscaler no object need show.
		s.closed = s.closed && !n.hasLabel(corev1.LabelInstanceTypeStable)
	}
	for _, source := range set.OfKind(karpenterGroup, "NodePool") {
		p, err := newPool(source)
		if err != nil {
			return nil, err
		}
		s.pools, s.targets = append(s.pools, p), append(s.targets, p)
	}
	return s, nil
}

// Validate implements admit.Validator. It acts on pods only.
func (s *Scheduler) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	if req.Pod == nil || len(s.targets) == 0 {
		return admit.Outcome{}
	}
	c := newCandidate(req.Pod)
	switch {
	case c.daemon:
		return s.placeDaemon(c)
	case c.Spec.NodeName != "":
		return s.placeNamed(c)
	}
	failed, fit := s.search(c)
	if fit == nil {
		out := unschedulable(c, s.noneAvailable(), failed)
		if s.partlyHidden { // the hidden kind leaves the pod undecided
			out.Findings[0].Severity = result.Warning
		}
		return out
	}
	return admit.Outcome{Findings: s.idleAntiAffinity(c), Assumptions: append(fit.assumptions, c.assumptions()...)}
}

// search returns the first attempt that succeeds, or else all attempts.
func (s *Scheduler) search(c *candidate) (failed []attempt, fit *attempt) {
	for _, n := range s.eligibleNodes(c) {
		if a := n.try(c); a.fits() {
			return nil, new(a)
		}
	}
	for _, p := range s.pools {
		if a := p.try(c); a.fits() {
			return nil, new(a)
		}
	}
	failed = make([]attempt, len(s.targets))
	for i, p := range s.targets {
		failed[i] = p.try(c)
	}
	return failed, nil
}

// placeNamed judges a pod that names its node. Such a pod never meets the
// scheduler; the kubelet refuses it on nearly the same grounds.
func (s *Scheduler) placeNamed(c *candidate) admit.Outcome {
	name := c.Spec.NodeName
	n := s.byName[name]
	switch {
	case n == nil && s.snapshot:
		return admit.Outcome{Findings: []result.Finding{{
			Stage: result.StageScheduler, Severity: result.Error, Message: fmt.Sprintf("nodeName %q names no node of the cluster", name),
			Violations: []result.Violation{{Reason: result.NoNode, Field: "spec.nodeName", Actual: name}},
		}}}
	case n == nil:
		return admit.Outcome{Assumptions: []string{fmt.Sprintf("node %q is not among the rules and is assumed to take the pod", name)}}
	}
	a := n.try(c)
	if !a.fits() {
		return unschedulable(c, fmt.Sprintf("nodeName %q is not available", name), []attempt{a})
	}
	return admit.Outcome{Assumptions: a.assumptions}
}

// idleAntiAffinity warns of a required anti-affinity whose key no node has. The
// scheduler places such a pod anywhere, even beside those it is meant to avoid.
func (s *Scheduler) idleAntiAffinity(c *candidate) []result.Finding {
	var findings []result.Finding
	for _, term := range c.antiAffinity() {
		key := term.TopologyKey
		if key != corev1.LabelHostname && !slices.ContainsFunc(s.targets, func(p target) bool { return p.hasLabel(key) }) {
			findings = append(findings, result.Finding{
				Stage: result.StageScheduler, Severity: result.Warning,
				Message: fmt.Sprintf("the required pod anti-affinity has no effect: no node has its topology label %s", key),
			})
		}
	}
	return findings
}
