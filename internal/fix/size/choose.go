package size

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
)

// Number is a quantity and where it comes from.
type Number struct {
	Value  resource.Quantity
	Source string
	// Guess marks a number that nothing of the user's or the cluster's backs.
	Guess bool
	// Copy marks a limit that repeats its request, and so leaves no headroom.
	Copy bool
}

// Sources are where one container's missing numbers come from, strongest first.
type Sources struct {
	Stated map[quantity.Key]Number
	// Own is what the container has. The other half of a key stands in for it.
	Own       Set
	Namespace map[quantity.Key]Number
	Producer  map[quantity.Key]Number
	Guesses   Guesses
	// CopyToken lets even a token request stand in for its limit.
	CopyToken bool
}

// HasToken reports whether the CPU request is one that asks for next to nothing.
// As a limit, it would let the container run for a millisecond in every hundred.
func (s Set) HasToken() bool {
	request := s[quantity.Request(corev1.ResourceCPU)]
	return request.Sign() > 0 && request.CmpInt64(1) < 0 && request.MilliValue() <= 10
}

// Choose returns the first number for a key that can stand beside the other
// half, which is nil when the container gets none. It reports false when there
// is not even a guess, as for a GPU.
func (s Sources) Choose(key quantity.Key, other *Number) (Number, bool) {
	fits := func(n Number) bool {
		switch {
		case n.Value.Sign() <= 0:
			return false
		case other == nil:
			return true
		case key.List == quantity.Limits:
			return n.Value.Cmp(other.Value) >= 0
		}
		return n.Value.Cmp(other.Value) <= 0
	}
	half := Number{Value: s.Own[quantity.Limit(key.Resource)], Source: "the container's limit"}
	if key.List == quantity.Limits {
		half = Number{Value: s.Own[quantity.Request(key.Resource)], Source: "a copy of the container's request", Copy: true}
	}
	if key == quantity.Limit(corev1.ResourceCPU) && s.Own.HasToken() && !s.CopyToken {
		half = Number{}
	}
	guess, known := s.Guesses.number(key)
	for _, n := range []Number{s.Stated[key], half, s.Namespace[key], s.Producer[key], guess} {
		if fits(n) {
			return n, true
		}
	}
	switch {
	case other == nil || other.Value.Sign() <= 0:
		return Number{}, false
	case key.List == quantity.Limits:
		return Number{Value: other.Value, Source: "a copy of the request", Copy: true, Guess: other.Guess}, true
	}
	return Number{Value: other.Value, Source: "the limit", Guess: other.Guess}, known
}
