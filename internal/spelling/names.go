package spelling

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// homes gives the group of each rule whose name no other API is known to use.
var homes = map[string]string{
	"ResourceQuota": "", "LimitRange": "", "PriorityClass": "scheduling.k8s.io", "RuntimeClass": "node.k8s.io",
	"ValidatingAdmissionPolicy": "admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding": "admissionregistration.k8s.io",
	"MutatingAdmissionPolicy": "admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding": "admissionregistration.k8s.io",
	"ValidatingWebhookConfiguration": "admissionregistration.k8s.io", "MutatingWebhookConfiguration": "admissionregistration.k8s.io",
	"ConstraintTemplate": "templates.gatekeeper.sh", "PodProfile": "podtailor.dev", "ClusterPodProfile": "podtailor.dev",
}

// Kind reports a kind or an API group that nearly is a known one. Nothing would
// pick the object up, and pods would pass for want of it.
func Kind(o *manifest.Object, definitions Definitions) []Slip {
	kind := o.GroupVersionKind().GroupKind()
	if definitions.CRD(kind) != nil {
		return nil
	}
	slip := func(field, meant string) []Slip {
		return []Slip{{
			Path: fieldpath.Keys(field), Origin: o.Locate(fieldpath.Keys(field)), Certain: true,
			Message: fmt.Sprintf("no matches for kind %q in version %q", kind.Kind, o.GetAPIVersion()), Hint: "did you mean " + meant + "?",
		}}
	}
	for name, home := range homes {
		switch {
		case !strings.EqualFold(name, kind.Kind):
		case home != kind.Group && home == "":
			return slip("apiVersion", "v1")
		case home != kind.Group:
			return slip("apiVersion", "the group "+home)
		case name != kind.Kind:
			return slip("kind", name)
		}
	}
	// An apiVersion that lacks its version reads as a version without a group.
	written, _, _ := strings.Cut(o.GetAPIVersion(), "/")
	if !strings.Contains(written, ".") {
		return nil
	}
	groups := knownKinds()
	if _, known := groups[kind.Group][kind.Kind]; known || kind.Group == constraints {
		return nil
	}
	if levenshtein.ComputeDistance(written, constraints) <= maxGroupDistance {
		return slip("apiVersion", constraints+"/v1beta1")
	}
	if name := nearest(kind.Kind, slices.Sorted(maps.Keys(groups[kind.Group]))); name != "" {
		return slip("kind", name)
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		_, has := groups[group][kind.Kind]
		// Flux, Gatekeeper and Kyverno each have several groups, which are easily mixed up.
		isSibling := groups[kind.Group] != nil && domain(group) == domain(kind.Group)
		if has && (isSibling || levenshtein.ComputeDistance(written, group) <= maxGroupDistance) {
			return slip("apiVersion", "the group "+group)
		}
	}
	return nil
}

const maxGroupDistance = 3

func domain(group string) string {
	labels := strings.Split(group, ".")
	return strings.Join(labels[max(len(labels)-2, 0):], ".")
}

// nearest returns the name that word is most likely a misspelling of, or nothing.
func nearest(word string, names []string) string {
	word = strings.ToLower(word)
	best, least := "", 3
	for _, name := range names {
		lower := strings.ToLower(name)
		if len(word) > len(lower)+2 {
			continue
		}
		// Two edits make any short word into another, unless they swap its letters.
		distance := levenshtein.ComputeDistance(word, lower)
		if distance < least && (distance < 2 || len(lower) > 5 || sameLetters(word, lower)) {
			best, least = name, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
