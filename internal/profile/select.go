package profile

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/api/v1alpha1"
)

// Namespace is where a pod is created.
type Namespace struct {
	Name   string
	Labels map[string]string
	// Known is false when only the name is known.
	Known bool
}

// Set finds the profiles that select a pod. It never changes, and is safe for
// concurrent use.
type Set struct {
	// byNamespace holds the ClusterPodProfiles under the empty name.
	byNamespace map[string][]*Profile
}

// NewSet returns the set of the given profiles. Each PodProfile must have a
// namespace.
func NewSet(profiles []*Profile) *Set {
	s := &Set{byNamespace: map[string][]*Profile{}}
	for _, p := range sorted(profiles) {
		s.byNamespace[p.Ref.Namespace] = append(s.byNamespace[p.Ref.Namespace], p)
	}
	return s
}

// Select returns the profiles that select a pod, and those that may, depending
// on namespace labels that are not known.
func (s *Set) Select(pod map[string]any, ownerKinds []string, ns Namespace) (selected, undecided []*Profile) {
	podLabels := labels.Set{}
	for key, value := range mapAt(pod, "metadata", "labels") {
		podLabels[key], _ = value.(string)
	}
	for _, scope := range slices.Compact([]string{ns.Name, ""}) {
		for _, p := range s.byNamespace[scope] {
			if !p.selectsPod(podLabels, ownerKinds) {
				continue
			}
			switch matches, sure := p.selectsNamespace(ns); {
			case matches && sure:
				selected = append(selected, p)
			case matches:
				undecided = append(undecided, p)
			}
		}
	}
	return selected, undecided
}

// Reaches reports whether the profile may select pods in a namespace.
func (p *Profile) Reaches(ns Namespace) bool {
	matches, _ := p.selectsNamespace(ns)
	return matches && (p.clusterWide() || p.Ref.Namespace == ns.Name)
}

func (p *Profile) selectsPod(podLabels labels.Set, ownerKinds []string) bool {
	for i := range p.pods {
		if !p.pods[i].Matches(podLabels) {
			return false
		}
	}
	return len(p.ownerKinds) == 0 || slices.ContainsFunc(ownerKinds, func(kind string) bool {
		return slices.Contains(p.ownerKinds, v1alpha1.OwnerKind(kind))
	})
}

func (p *Profile) selectsNamespace(ns Namespace) (matches, sure bool) {
	sure = true
	for i := range p.namespaces {
		r, known := &p.namespaces[i], labels.Set(ns.Labels)
		if r.Key() == corev1.LabelMetadataName {
			known = labels.Set{corev1.LabelMetadataName: ns.Name}
		} else if !ns.Known {
			sure = false
			continue
		}
		if !r.Matches(known) {
			return false, true
		}
	}
	return true, sure
}

// OwnerKinds lists the kinds by which a profile can select a pod: that of its
// controller, or Pod when it has none. A Deployment's pod names only its
// ReplicaSet, and is known by the label that the Deployment adds.
func OwnerKinds(pod map[string]any) []string {
	for _, item := range listAt(pod, "metadata", "ownerReferences") {
		owner, _ := item.(map[string]any)
		if owner["controller"] != true {
			continue
		}
		kind, _ := owner["kind"].(string)
		if _, hashed := mapAt(pod, "metadata", "labels")[appsv1.DefaultDeploymentUniqueLabelKey]; hashed && kind == "ReplicaSet" {
			return []string{kind, "Deployment"}
		}
		return []string{kind}
	}
	return []string{"Pod"}
}
