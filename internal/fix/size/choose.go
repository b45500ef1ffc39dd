package size

import (
	"k8s.io/apimachinery/pkg/api/resource"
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
	Stated map[Key]Number
	// Own is what the container has. The other half of a key stands in for it.
	Own       Set
	Namespace map[Key]Number
	Producer  map[Key]Number
	Guesses   Guesses
}

// Choose returns the first number for a key that can stand beside the other
// half, which is nil when the container gets none. It reports false when there
// is not even a guess, as for a GPU.
func (s Sources) Choose(key Key, other *Number) (Number, bool) {
	fits := func(n Number) bool {
		switch {
		case n.Value.Sign() <= 0:
			return false
		case other == nil:
			return true
		case key.List == Limits:
			return n.Value.Cmp(other.Value) >= 0
		}
		return n.Value.Cmp(other.Value) <= 0
	}
	half := Number{Value: s.Own[Limit(key.Resource)], Source: "the container's limit"}
	if key.List == Limits {
		half = Number{Value: s.Own[Request(key.Resource)], Source: "a copy of the container's request", Copy: true}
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
	case key.List == Limits:
		return Number{Value: other.Value, Source: "a copy of the request", Copy: true, Guess: other.Guess}, true
	}
	return Number{Value: other.Value, Source: "the limit", Guess: other.Guess}, known
}
