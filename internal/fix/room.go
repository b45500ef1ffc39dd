package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/resize"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// namespace is the pods whose replicas share quotas.
type namespace struct {
	pods []*check.Pod
	// before holds what overflows without any change.
	before []overflow
}

// overflow is a key of a quota that the fewest replicas exceed.
type overflow struct {
	quota, resource string
	needed, message string
}

func (o overflow) same(other overflow) bool {
	return o.quota == other.quota && o.resource == other.resource
}

func namespacesOf(pods []*check.Pod) map[[2]string]*namespace {
	all := map[[2]string]*namespace{}
	for _, pod := range pods {
		if id := [2]string{pod.Result.Cluster, pod.Result.Namespace}; pod.Counted {
			all[id] = cmp.Or(all[id], &namespace{})
			all[id].pods = append(all[id].pods, pod)
		}
	}
	return all
}

// overflows lists what overflows anew with the answers. A pod without one stays
// as it is.
func (n *namespace) overflows(found answers) []overflow {
	changed := make([]*check.Pod, len(n.pods))
	for i, pod := range n.pods {
		changed[i] = cmp.Or(found[pod].Expected, pod)
	}
	uses, findings := check.Capacity(changed...)
	var all []overflow
	for _, f := range findings {
		o := overflow{quota: f.Rule, resource: f.Path, message: f.Message}
		if o.needed = o.in(uses); f.Severity == result.Error && !slices.ContainsFunc(n.before, o.same) {
			all = append(all, o)
		}
	}
	return all
}

// in is how much of the key the fewest replicas take.
func (o overflow) in(uses []result.QuotaUse) string {
	for _, use := range uses {
		if use.Name == o.quota && use.Resource == o.resource {
			return use.Min
		}
	}
	return "0"
}

// makeRoom changes the answers until all replicas together fit the quotas: by
// lower guesses, or else by leaving some pods as they are.
func (n *namespace) makeRoom(ctx context.Context, found answers, aim aim) error {
	if len(n.overflows(found)) == 0 {
		return nil
	}
	n.before = n.overflows(nil)
	lowered, err := n.withLowerGuesses(ctx, found, aim)
	maps.Copy(found, lowered)
	for over := n.overflows(found); len(over) > 0 && err == nil; over = n.overflows(found) {
		n.ration(found, over[0])
	}
	return err
}

// withLowerGuesses returns answers that fit, or none.
func (n *namespace) withLowerGuesses(ctx context.Context, found answers, aim aim) (answers, error) {
	lowered := found.only(n.pods)
	measure := func() size.Set {
		over := size.Set{}
		for _, o := range n.overflows(lowered) {
			over[quantity.InQuota(o.resource)], _ = quantity.Parse(o.needed) // it was printed from one
		}
		return over
	}
	var err error
	fits := aim.Guesses.Shrink(measure(), func(g size.Guesses) size.Set {
		guessers := slices.DeleteFunc(slices.Clone(n.pods), func(pod *check.Pod) bool {
			return !slices.ContainsFunc(quantity.Keys(g), func(key quantity.Key) bool {
				return g[key] != aim.Guesses[key] && resize.Guesses(found[pod].Edits, key)
			})
		})
		aim.Guesses = g
		var again answers
		if again, err = searchAll(ctx, guessers, aim); err != nil {
			return nil
		}
		for pod, a := range again {
			// A pod that is left refused takes no room, but that is no cure.
			if a.Left().Within(found[pod].Left()) {
				lowered[pod] = a
			}
		}
		return measure()
	})
	if !fits || err != nil {
		return nil, err
	}
	return lowered, nil
}

func (found answers) only(pods []*check.Pod) answers {
	some := answers{}
	for _, pod := range pods {
		some[pod] = found[pod]
	}
	return some
}

// ration keeps as many changes as one key has room for, the smallest first. The
// proof would come to the same, but at the price of a whole check for each.
func (n *namespace) ration(found answers, o overflow) {
	takes := func(pod *check.Pod) float64 {
		uses, _ := check.Capacity(pod)
		q, _ := quantity.Parse(o.in(uses)) // it was printed from one
		return q.AsApproximateFloat64()
	}
	growth := map[*check.Pod]float64{}
	changed := slices.DeleteFunc(slices.Clone(n.pods), func(pod *check.Pod) bool { return found[pod].Expected == pod })
	for _, pod := range changed {
		growth[pod] = takes(found[pod].Expected) - takes(pod)
	}
	slices.SortStableFunc(changed, func(a, b *check.Pod) int { return cmp.Compare(growth[a], growth[b]) })
	kept := sort.Search(len(changed)-1, func(i int) bool { return slices.ContainsFunc(n.overflows(found.only(changed[:i+1])), o.same) })
	for _, pod := range changed[kept:] {
		a := found[pod]
		a.Edits, a.Expected = nil, pod
		a.Obstacles = append(a.Obstacles, remedy.Obstacle{Reason: "the change would bring a new finding: " + o.message})
		found[pod] = a
	}
}
