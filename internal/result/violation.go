package result

// Violation is one failed check, or one missing key, behind a finding. The
// engine that refused fills it in, so that no other package reads the message.
type Violation struct {
	Reason    Reason `json:"reason"`
	Container string `json:"container,omitempty"`
	// Field is relative to the container if there is one, as in
	// resources.limits.memory, else to the pod, as in spec.hostNetwork.
	Field string `json:"field,omitempty"`
	// Bound is what the rule allows: a quantity, a type, or the required value.
	Bound string `json:"bound,omitempty"`
	// Excess is the quantity by which a quota's hard limit is passed.
	Excess string `json:"excess,omitempty"`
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
	// Denied is a policy's refusal, of which podtailor knows no more than its message.
	Denied Reason = "denied"
)
