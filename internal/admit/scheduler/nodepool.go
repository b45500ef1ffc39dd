package scheduler

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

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
		poolLabel: source.GetName(), karpenterGroup + "/registered": "true", karpenterGroup + "/initialized": "true",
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
	p := &pool{
		name: source.GetName(), origin: source.Origin, labels: byKey(requirements), taints: template.Spec.Taints, limits: spec.Limits,
		provided: append(providerLabels(class.Group), corev1.LabelWindowsBuild), size: unbounded, static: spec.Replicas != nil,
	}
	if limit, ok := spec.Limits["nodes"]; ok {
		p.size = min(p.size, limit.Value())
	}
	if p.static {
		p.size = min(p.size, *spec.Replicas)
	}
	if !p.allows(requirements...) {
		p.idle = "had requirements that no node can meet"
	} else if p.static && *spec.Replicas == 0 {
		p.idle = "had 0 replicas"
	}
	return p, nil
}
