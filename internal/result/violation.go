package result

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Violation is one failed check, or one missing key, behind a finding. The
// engine that refused fills it in, so that no other package reads the message.
type Violation struct {
	Reason    Reason `json:"reason"`
	Container string `json:"container,omitempty"`
	// Field is relative to the container if there is one, as in
	// resources.limits.memory, else to the pod, as in spec.hostNetwork. Without a
	// container, resources.limits.memory is the sum over the whole pod.
	Field string `json:"field,omitempty"`
	// Bound is what the rule allows: a quantity, a Type, or the required value.
	Bound string `json:"bound,omitempty"`
	// Excess is the quantity by which a quota's hard limit is passed.
	Excess string `json:"excess,omitempty"`
	// Key is the entry of a quota, such as count/pods, or what is bounded in a claim.
	Key string `json:"key,omitempty"`
	// Actual is what stands against Bound: the amount asked, the Type given, or the value.
	Actual string `json:"-" cbor:"actual"`
	// Path is where validation found the field, from the root of the object as it
	// was sent.
	Path string `json:"-" cbor:"path"`
	// Detail is what validation or a policy's author says of this violation alone,
	// without the names that a server puts around it.
	Detail string `json:"-" cbor:"detail"`
}

// Reason is the kind of a violation.
type Reason string

// The reasons.
const (
	// Missing is a field that must be set, and Forbidden one whose value is not allowed.
	Missing      Reason = "missing"
	Forbidden    Reason = "forbidden"
	AboveMaximum Reason = "above-maximum"
	BelowMinimum Reason = "below-minimum"
	AboveRatio   Reason = "above-ratio"
	OverQuota    Reason = "over-quota"
	WrongType    Reason = "wrong-type"
	Invalid      Reason = "invalid"
	UnknownField Reason = "unknown-field"
	// RepeatedKey is a field that holds its own key again, as in resources.resources.
	RepeatedKey Reason = "repeated-key"
	// Discouraged is what a server accepts with a warning.
	Discouraged Reason = "discouraged"
	// Untolerated is a taint, which is the Bound. NoNode is any other obstacle to
	// scheduling but a lack of resources, which is AboveMaximum.
	Untolerated Reason = "untolerated"
	NoNode      Reason = "no-node"
	// Denied is a policy's refusal, of which podtailor knows no more than its message.
	Denied Reason = "denied"
)

// ContainersOf lists the containers that the violations name, each once.
func ContainersOf(violations []Violation) []string {
	var names []string
	for _, v := range violations {
		if v.Container != "" && !slices.Contains(names, v.Container) {
			names = append(names, v.Container)
		}
	}
	return names
}

// About reports whether a finding concerns a field of a pod or of its containers,
// which is given by its name alone: resources, securityContext, labels.
func (f Finding) About(name string) bool {
	return slices.Contains(f.Mentions, name) || slices.ContainsFunc(f.Violations, func(v Violation) bool {
		path, _ := fieldpath.Parse(v.Field) // an unreadable field is about nothing
		for _, step := range path {
			if step.Kind == fieldpath.ByKey && step.Key == name {
				return true
			}
			// Below these are the user's own keys, or the resources of a claim.
			if slices.Contains([]string{"labels", "annotations", "nodeSelector", "volumes", "volumeClaimTemplates", "volumeClaimTemplate"}, step.Key) {
				break
			}
		}
		return false
	})
}
