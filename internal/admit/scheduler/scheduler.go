// Package scheduler says whether any Node or Karpenter NodePool among the rules
// can take a pod, by the scheduler's own predicates. It imports admit and the
// leaf packages.
//
// Every node is taken to be empty: the question is whether a pod can ever run,
// not whether there is room today. Rules without nodes and pools give no finding.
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
	// places holds the nodes, then the pools.
	places   []place
	nodes    []*node
	pools    []*pool
	snapshot bool
}

// place is a node, or a pool that can launch one.
type place interface {
	try(c *candidate) attempt
	// hasLabel reports whether the place's nodes can have a label of this key.
	hasLabel(key string) bool
}

// New reads the Nodes and NodePools of set.
func New(set *rules.Set) (*Scheduler, error) {
	s := &Scheduler{snapshot: set.Snapshot}
	for _, source := range set.OfKind("", "Node") {
		n, err := newNode(source, set.Snapshot)
		if err != nil {
			return nil, err
		}
		s.nodes, s.places = append(s.nodes, n), append(s.places, n)
	}
	for _, source := range set.OfKind(karpenterGroup, "NodePool") {
		p, err := newPool(source)
		if err != nil {
			return nil, err
		}
		s.pools, s.places = append(s.pools, p), append(s.places, p)
	}
	return s, nil
}

// Validate implements admit.Validator. It acts on pods only.
func (s *Scheduler) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	if req.Pod == nil || len(s.places) == 0 {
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
		return unschedulable(c, s.noneAvailable(), failed)
	}
	return admit.Outcome{Findings: s.idleAntiAffinity(c), Assumptions: append(fit.assumptions, c.assumptions()...)}
}

// search returns the first attempt that succeeds, or else all attempts.
func (s *Scheduler) search(c *candidate) (failed []attempt, fit *attempt) {
	for _, p := range s.places {
		a := p.try(c)
		if a.fits() {
			return nil, &a
		}
		failed = append(failed, a)
	}
	return failed, nil
}

// placeNamed judges a pod that names its node. Such a pod never meets the
// scheduler; the kubelet refuses it on nearly the same grounds.
func (s *Scheduler) placeNamed(c *candidate) admit.Outcome {
	name := c.Spec.NodeName
	i := slices.IndexFunc(s.nodes, func(n *node) bool { return n.Name == name })
	switch {
	case i < 0 && s.snapshot:
		return admit.Outcome{Findings: []result.Finding{{
			Stage: result.StageScheduler, Severity: result.Error, Message: fmt.Sprintf("nodeName %q names no node of the cluster", name),
		}}}
	case i < 0:
		return admit.Outcome{Assumptions: []string{fmt.Sprintf("node %q is not among the rules and is assumed to take the pod", name)}}
	}
	a := s.nodes[i].try(c)
	if !a.fits() {
		return unschedulable(c, fmt.Sprintf("nodeName %q is not available", name), []attempt{a})
	}
	return admit.Outcome{Assumptions: a.assumptions}
}

// idleAntiAffinity warns of a required anti-affinity whose key no node has. The
// scheduler places such a pod anywhere, even beside those it is meant to avoid.
func (s *Scheduler) idleAntiAffinity(c *candidate) []result.Finding {
	if c.Spec.Affinity == nil || c.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	var findings []result.Finding
	for _, term := range c.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		key := term.TopologyKey
		if key != corev1.LabelHostname && !slices.ContainsFunc(s.places, func(p place) bool { return p.hasLabel(key) }) {
			findings = append(findings, result.Finding{
				Stage: result.StageScheduler, Severity: result.Warning,
				Message: fmt.Sprintf("the required pod anti-affinity has no effect: no node has its topology label %s", key),
			})
		}
	}
	return findings
}
