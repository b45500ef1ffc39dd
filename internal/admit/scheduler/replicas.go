package scheduler

import (
	"fmt"
	"iter"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// unbounded is more than any workload's replicas, and safe to add up.
const unbounded = math.MaxInt32

// replicas are those of one pod, with the targets that could take them.
type replicas struct {
	*candidate
	want    int64
	targets iter.Seq[target]
}

// Replicas says whether n replicas of an admitted pod can run at once, with the
// nodes to themselves. It says nothing of a pod that has no place at all.
//
// Each obstacle is counted by itself, so the number that it names is never too
// low. That is an error only where no more nodes can be expected.
func (s *Scheduler) Replicas(req *admit.Request, n int64) admit.Outcome {
	if n < 2 || len(s.targets) == 0 {
		return admit.Outcome{}
	}
	c := &replicas{candidate: newCandidate(req.Pod), want: min(n, unbounded)}
	if c.daemon {
		return admit.Outcome{}
	}
	c.targets = s.targetsFor(c.candidate)
	most, why := c.apart(req, &s.index)
	room := c.room()
	if room == 0 || min(most, room) >= c.want {
		return admit.Outcome{}
	}
	certain := s.closed || c.Spec.NodeName != ""
	if !certain && most >= c.want { // what autoscalers are for
		return admit.Outcome{Assumptions: []string{fmt.Sprintf("the known nodes have room for only %d of %d replicas; more nodes are assumed", room, n)}}
	}
	if certain && room < most {
		most, why = room, "the nodes that take the pod have room for no more, even when empty"
	}
	f := result.Finding{
		Stage: result.StageScheduler, Severity: result.Error, Rule: "replicas",
		Message: fmt.Sprintf("only %d of %d replicas can run: %s", most, n, why),
		Hint:    "lower the replicas, or add nodes that take the pod",

		Violations: []result.Violation{{Reason: result.NoNode, Field: "spec.replicas", Bound: fmt.Sprint(most), Actual: fmt.Sprint(n)}},
	}
	if !certain {
		f.Severity, f.Hint = result.Warning, "this counts the known nodes; an autoscaler, or nodes that are not among the rules, are assumed to take the rest"
	}
	return admit.Outcome{Findings: []result.Finding{f}}
}

// targetsFor lists the pools that take the pod, and the nodes that none of those
// already stands for.
func (s *Scheduler) targetsFor(c *candidate) iter.Seq[target] {
	var pools []*pool
	var nodes []*node
	if name := c.Spec.NodeName; name == "" {
		pools, nodes = slices.DeleteFunc(slices.Clone(s.pools), func(p *pool) bool { return !p.try(c).fits() }), s.eligibleNodes(c)
	} else if n := s.byName[name]; n != nil {
		nodes = []*node{n}
	}
	return func(yield func(target) bool) {
		for _, p := range pools {
			if !yield(p) {
				return
			}
		}
		for _, n := range nodes {
			if !slices.ContainsFunc(pools, func(p *pool) bool { return p.name == n.pool }) && !yield(n) {
				return
			}
		}
	}
}

// room counts the replicas whose requests the targets hold, up to those wanted.
func (c *replicas) room() (n int64) {
	for p := range c.targets {
		if p.try(c.candidate).fits() {
			if n += p.room(c.requests); n >= c.want {
				break
			}
		}
	}
	return n
}

// timesIn is how many pods with the given requests fit in an amount. A resource
// that the amount does not state sets no bound.
func timesIn(amount, requests corev1.ResourceList) int64 {
	n := int64(unbounded)
	for name, has := range amount {
		scale := resource.Scale(0)
		if name == corev1.ResourceCPU {
			scale = resource.Milli
		}
		request := requests[name]
		if each := request.ScaledValue(scale); each > 0 {
			n = min(n, has.ScaledValue(scale)/each)
		}
	}
	return n
}
