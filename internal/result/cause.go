package result

import "fmt"

// Cause is the mutator without which a refusal goes.
type Cause struct {
	Mutator string `json:"mutator"`
	Origin  Origin `json:"origin,omitzero"`
	// Cure says how to mend the mutator, where that is plain.
	Cure string `json:"cure,omitempty"`
}

// Share is what the fewest replicas of one container take of a quota.
type Share struct {
	Pod       string `json:"pod"`
	Container string `json:"container"`
	Replicas  int64  `json:"replicas"`
	Each      string `json:"each"`
	// Defaulted says that the amount is a LimitRange's default.
	Defaulted bool `json:"defaulted,omitempty"`
}

// String gives "container app of web: 4 × 2Gi".
func (s Share) String() string {
	text := fmt.Sprintf("container %s of %s: %d × %s", s.Container, s.Pod, s.Replicas, s.Each)
	if s.Defaulted {
		text += ", a LimitRange's default"
	}
	return text
}
