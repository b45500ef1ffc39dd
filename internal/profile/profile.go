// Package profile applies PodProfiles and resource annotations to a pod. The
// webhook, the post-renderer and check all call Apply, so they cannot disagree.
//
// It works on decoded JSON rather than on a typed Pod, which would drop the fields
// of a newer Kubernetes.
package profile

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/result"
)

// Profile is a valid PodProfile or ClusterPodProfile, ready to apply. It never
// changes.
type Profile struct {
	// Ref has no namespace for a ClusterPodProfile.
	Ref    result.Ref
	Origin result.Origin

	priority   int32
	namespaces labels.Requirements
	pods       labels.Requirements
	ownerKinds []v1alpha1.OwnerKind
	// rules are ordered from the strongest.
	rules     []rule
	placement placement
	// security is for the pod as a whole, and may be nil.
	security *v1alpha1.SecurityContext
	cluster  clusterFields
}

// InNamespace returns the profile, placed in namespace if it is a PodProfile
// that names none.
func (p *Profile) InNamespace(namespace string) *Profile {
	if p.clusterWide() || p.Ref.Namespace != "" {
		return p
	}
	placed := *p
	placed.Ref.Namespace = namespace
	return &placed
}

func (p *Profile) clusterWide() bool { return p.Ref.Kind == v1alpha1.ClusterPodProfileKind }

// Compare orders profiles from the strongest default: namespaced before
// cluster-wide, then by priority, then the later name.
func Compare(a, b *Profile) int {
	return cmp.Or(
		strings.Compare(b.Ref.Kind, a.Ref.Kind),
		cmp.Compare(b.priority, a.priority),
		strings.Compare(b.Ref.Name, a.Ref.Name),
	)
}

func sorted(profiles []*Profile) []*Profile {
	profiles = slices.Clone(profiles)
	slices.SortStableFunc(profiles, Compare)
	return profiles
}
