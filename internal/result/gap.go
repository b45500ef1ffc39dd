package result

import "slices"

// Gap is something about a pod that podtailor assumed, where it could not predict.
type Gap struct {
	Reason GapReason `json:"reason"`
	// Name is the kind of a guessed pod's owner, the webhook's configuration, or the producer.
	Name string `json:"name"`
	// Examples is how many a learnt producer was learnt from.
	Examples int `json:"examples,omitempty"`
}

// GapReason is the kind of a gap.
type GapReason string

// The reasons.
const (
	// Guessed is a pod template in a custom resource that no producer knows.
	Guessed GapReason = "guessed"
	// UnknownWebhook selects the pod, and podtailor cannot run it.
	UnknownWebhook GapReason = "unknown-webhook"
	// UnknownVersion is a producer's, outside the minor versions that podtailor knows.
	UnknownVersion GapReason = "unknown-version"
	// Learnt is a pod or container that is predicted from a cluster's examples.
	Learnt GapReason = "learnt"
)

// HasGaps reports whether a kind is not predicted, or a pod rests on more than its producers.
func (r *Result) HasGaps() bool {
	return len(r.NotPredicted) > 0 || slices.ContainsFunc(r.Pods, func(p *Pod) bool {
		return slices.ContainsFunc(p.Gaps, func(g Gap) bool { return g.Reason != Learnt })
	})
}
