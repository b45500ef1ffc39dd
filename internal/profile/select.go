package profile

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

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
type Set struct{ shelves map[shelf][]*Profile }

// shelf holds the profiles of one namespace that require one label, so that a
// pod meets only those that may select it. The namespace is empty for
// ClusterPodProfiles, and the label for profiles that require none.
type shelf struct{ namespace, key, value string }

// NewSet returns the set of the given profiles. Each PodProfile must have a
// namespace.
func NewSet(profiles []*Profile) *Set {
	s := &Set{shelves: map[shelf][]*Profile{}}
	for _, p := range profiles {
		at := shelf{namespace: p.Ref.Namespace}
		if i := slices.IndexFunc(p.pods, func(r labels.Requirement) bool { return r.Operator() == selection.Equals }); i >= 0 {
			at.key, at.value = p.pods[i].Key(), p.pods[i].ValuesUnsorted()[0]
		}
		s.shelves[at] = append(s.shelves[at], p)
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
	search := func(at shelf) {
		for _, p := range s.shelves[at] {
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
	for _, scope := range slices.Compact([]string{ns.Name, ""}) {
		search(shelf{namespace: scope})
		for key, value := range podLabels {
			if key != "" {
				search(shelf{scope, key, value})
			}
		}
	}
	return sorted(selected), sorted(undecided)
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
