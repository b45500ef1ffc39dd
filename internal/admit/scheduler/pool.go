package scheduler

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/result"
)

const karpenterGroup = "karpenter.sh"

// pool is a Karpenter NodePool: the nodes that it could launch.
type pool struct {
	name   string
	origin result.Origin
	// labels holds what is required of each label of a new node.
	labels map[string][]corev1.NodeSelectorRequirement
	// provided holds the beginnings of the labels that its cloud provider sets.
	provided []string
	taints   []corev1.Taint
	limits   corev1.ResourceList
	// size is the most nodes that it has at once.
	size int64
	// static pools keep their size, whatever pods there are.
	static bool
	// idle is the reason why the pool launches no node at all, if there is one.
	idle string
}

// allows reports whether the pool can launch a node that meets all the
// requirements. A label that the pool does not mention is absent, unless the
// cloud provider sets it.
func (p *pool) allows(requirements ...corev1.NodeSelectorRequirement) bool {
	for key, wanted := range byKey(requirements) {
		own, mentioned := p.labels[key]
		all := slices.Concat(own, wanted)
		absent := !onEveryNode(key) && metByAbsence(all)
		provided := slices.ContainsFunc(p.provided, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		present := (mentioned || onEveryNode(key) || provided) && metBySomeValue(all)
		if !absent && !present {
			return false
		}
	}
	return true
}

func (p *pool) hasLabel(key string) bool {
	return p.allows(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpExists})
}

// selectedBy reports whether the pool has a node that the pod selects, and that
// meets more requirements.
func (p *pool) selectedBy(c *candidate, more ...corev1.NodeSelectorRequirement) bool {
	selector := slices.Concat(c.selector, more)
	if c.affinity == "" {
		return p.allows(selector...)
	}
	return slices.ContainsFunc(c.terms, func(term corev1.NodeSelectorTerm) bool {
		own := slices.Concat(term.MatchExpressions, term.MatchFields)
		return len(own) > 0 && p.allows(append(own, selector...)...)
	})
}

func (p *pool) domains(c *candidate, key string) (values []string, more int64) {
	own := p.labels[normalized(key)]
	listed := slices.IndexFunc(own, func(r corev1.NodeSelectorRequirement) bool { return r.Operator == corev1.NodeSelectorOpIn })
	switch {
	case key == corev1.LabelHostname || key == metav1.ObjectNameField:
		return nil, p.size
	case listed < 0:
		return nil, unbounded
	}
	return slices.DeleteFunc(slices.Clone(own[listed].Values), func(value string) bool { return !p.selectedBy(c, equals(key, value)) }), 0
}

func (p *pool) room(requests corev1.ResourceList) int64 { return timesIn(p.limits, requests) }

// ignoredFor names what makes Karpenter launch no node for a pod, or is empty.
func ignoredFor(c *candidate) string {
	for _, r := range c.requirements() {
		if restricted(r.Key) {
			return r.Key
		}
	}
	if slices.ContainsFunc(c.terms, func(term corev1.NodeSelectorTerm) bool { return len(term.MatchFields) > 0 }) {
		return "matchFields"
	}
	return ""
}

func (p *pool) try(c *candidate) attempt {
	a := attempt{pool: p.name, origin: p.origin}
	if !p.selectedBy(c) {
		a.unselected = c.unselected(func(r corev1.NodeSelectorRequirement) bool { return p.allows(r) })
		if a.unselected == "" {
			a.unselected = "didn't match the nodeSelector, whose entries contradict each other"
		}
		return a
	}
	a.taints = c.untolerated(p.taints)
	for _, t := range c.topology {
		if !p.hasLabel(t.key) {
			a.others = append(a.others, t.lacking())
		}
	}
	if p.idle != "" {
		a.others = append(a.others, p.idle)
	}
	if cause := ignoredFor(c); cause != "" && !p.static {
		a.others = append(a.others, "would launch no node for a pod that selects by "+cause)
	}
	for name, limit := range p.limits {
		// Any node has some cpu and memory, so a limit of zero stops the pool.
		stopped := limit.IsZero() && (name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == "nodes")
		if requested := c.requests[name]; stopped || requested.Cmp(limit) > 0 {
			a.others = append(a.others, fmt.Sprintf("had a limit of %s %s in all, too little for the pod", &limit, name))
		}
	}
	a.assumptions = []string{fmt.Sprintf("NodePool %q is assumed to offer an instance type that suits the pod, within its limits", p.name)}
	return a
}
