package scheduler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

const karpenterGroup = "karpenter.sh"

// pool is a Karpenter NodePool: the nodes that it could launch.
type pool struct {
	name   string
	origin result.Origin
	// labels holds what is required of each label of a new node.
	labels map[string][]corev1.NodeSelectorRequirement
	taints []corev1.Taint
	limits corev1.ResourceList
	// idle is the reason why the pool launches no node at all, if there is one.
	idle string
}

// nodePool is what podtailor reads of v1 and v1beta1. It leaves startupTaints
// out, since no pod needs to tolerate them.
type nodePool struct {
	Spec struct {
		Limits   corev1.ResourceList `json:"limits"`
		Replicas *int64              `json:"replicas"`
		Template struct {
			Metadata struct {
				Labels map[string]string `json:"labels"`
			} `json:"metadata"`
			Spec struct {
				Taints       []corev1.Taint                   `json:"taints"`
				Requirements []corev1.NodeSelectorRequirement `json:"requirements"`
				NodeClassRef struct {
					APIVersion string `json:"apiVersion"`
					Group      string `json:"group"`
					Kind       string `json:"kind"`
					Name       string `json:"name"`
				} `json:"nodeClassRef"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

func newPool(source *manifest.Object) (*pool, error) {
	var decoded nodePool
	if err := source.Decode(&decoded); err != nil {
		return nil, err
	}
	spec, template, at := decoded.Spec, decoded.Spec.Template, fieldpath.Keys("spec", "template", "spec")
	if err := checkTaints(source, at.Key("taints"), template.Spec.Taints); err != nil {
		return nil, err
	}
	for i, r := range template.Spec.Requirements {
		if path := at.Key("requirements").Index(i); !wellFormed(r) {
			return nil, source.Errorf(path, "%s must be In, NotIn, Exists or DoesNotExist, or Gt, Gte, Lt or Lte with one whole number", path)
		}
	}
	// No pod can name a node that does not exist yet.
	const unborn = "(a new node)"
	fixed := map[string]string{}
	maps.Copy(fixed, template.Metadata.Labels)
	maps.Copy(fixed, map[string]string{
		karpenterGroup + "/nodepool": source.GetName(), karpenterGroup + "/registered": "true", karpenterGroup + "/initialized": "true",
		corev1.LabelHostname: unborn, metav1.ObjectNameField: unborn,
	})
	class := template.Spec.NodeClassRef
	if class.Group == "" {
		class.Group = schema.FromAPIVersionAndKind(class.APIVersion, class.Kind).Group
	}
	if class.Group != "" {
		fixed[class.Group+"/"+strings.ToLower(class.Kind)] = class.Name
	}
	requirements := template.Spec.Requirements
	for key, value := range fixed {
		requirements = append(requirements, equals(key, value))
	}
	p := &pool{name: source.GetName(), origin: source.Origin, labels: byKey(requirements), taints: template.Spec.Taints, limits: spec.Limits}
	if !p.allows(requirements...) {
		p.idle = "had requirements that no node can meet"
	} else if spec.Replicas != nil && *spec.Replicas == 0 {
		p.idle = "had 0 replicas"
	}
	return p, nil
}

// allows reports whether the pool can launch a node that meets all the
// requirements. A label that the pool does not mention is absent, unless the
// cloud provider sets it.
func (p *pool) allows(requirements ...corev1.NodeSelectorRequirement) bool {
	for key, wanted := range byKey(requirements) {
		own, mentioned := p.labels[key]
		all := slices.Concat(own, wanted)
		absent := !onEveryNode(key) && metByAbsence(all)
		present := (mentioned || onEveryNode(key) || providerLabel(key)) && metBySomeValue(all)
		if !absent && !present {
			return false
		}
	}
	return true
}

func (p *pool) hasLabel(key string) bool {
	return p.allows(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpExists})
}

func (p *pool) selectedBy(c *candidate) bool {
	if c.affinity == "" {
		return p.allows(c.selector...)
	}
	return slices.ContainsFunc(c.terms, func(term corev1.NodeSelectorTerm) bool {
		own := slices.Concat(term.MatchExpressions, term.MatchFields)
		return len(own) > 0 && p.allows(append(own, c.selector...)...)
	})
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
