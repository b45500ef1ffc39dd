package size

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
)

// ladder lists a key's guesses from the first to the least. docs/fix.md has them too.
func ladder(key quantity.Key) []string {
	cores := []string{"500m", "250m", "100m", "50m", "25m", "10m"}
	bytes := []string{"2Gi", "1Gi", "512Mi", "256Mi", "128Mi", "64Mi", "32Mi", "16Mi"}
	from := func(rungs []string, first string) []string { return rungs[slices.Index(rungs, first):] }
	switch key {
	case quantity.Request(corev1.ResourceCPU):
		return from(cores, "100m")
	case quantity.Limit(corev1.ResourceCPU):
		return cores
	case quantity.Request(corev1.ResourceMemory):
		return from(bytes, "128Mi")
	case quantity.Limit(corev1.ResourceMemory):
		return from(bytes, "512Mi")
	case quantity.Request(corev1.ResourceEphemeralStorage):
		return from(bytes, "256Mi")
	case quantity.Limit(corev1.ResourceEphemeralStorage):
		return bytes
	}
	return nil
}

// Guesses says by how many steps each key's guess is lowered. Nil holds the
// starting guesses.
type Guesses map[quantity.Key]int

func (g Guesses) number(key quantity.Key) (Number, bool) {
	rungs := ladder(key)
	if rungs == nil {
		return Number{}, false
	}
	n := Number{Value: resource.MustParse(rungs[g[key]]), Source: "a guess", Guess: true}
	if g[key] > 0 {
		n.Source += ", lowered from " + rungs[0] + " to fit a quota"
	}
	return n, true
}

// Shrink lowers the guesses behind what overflows quotas, a step at a time, and
// reports whether try has then found nothing to overflow. over, like the answer
// of try, holds how much is needed of each key that overflows.
func (g Guesses) Shrink(over Set, try func(Guesses) Set) bool {
	var earlier Set
	for len(over) > 0 {
		next := Guesses{}
		maps.Copy(next, g)
		lower := func(key quantity.Key) bool {
			if g[key]+1 >= len(ladder(key)) {
				return false
			}
			next[key] = g[key] + 1
			return true
		}
		for key, needed := range over {
			// A request that does not come down is held up by its limit, as by a ratio.
			if was, overflowed := earlier[key]; !lower(key) || overflowed && needed.Cmp(was) >= 0 {
				lower(quantity.Limit(key.Resource))
			}
		}
		if maps.Equal(next, g) {
			return false
		}
		g, earlier, over = next, over, try(next)
	}
	return true
}
