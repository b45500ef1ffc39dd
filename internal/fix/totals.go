package fix

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// totals lists the keys whose sum over a namespace differs between two runs.
func totals(before, after *check.Run) (changes []result.Total) {
	was, is := namespacesOf(before.Pods), namespacesOf(after.Pods)
	for _, id := range slices.SortedFunc(maps.Keys(is), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		old, sums := cmp.Or(was[id], &namespace{}).sums(), is[id].sums()
		for _, key := range quantity.Keys(sums) {
			if !old[key].Equal(sums[key]) {
				changes = append(changes, result.Total{
					Cluster: id[0], Namespace: id[1], FieldChange: result.FieldChange{Field: key.String(), Before: size.Spell(old[key]), After: size.Spell(sums[key])},
				})
			}
		}
	}
	return changes
}

// sums adds up the fewest replicas, as a quota would.
func (n *namespace) sums() size.Set {
	sums := size.Set{}
	for _, pod := range n.pods {
		var options resourcehelper.PodResourcesOptions
		whole := corev1.ResourceRequirements{Requests: resourcehelper.PodRequests(pod.Admitted.Pod, options), Limits: resourcehelper.PodLimits(pod.Admitted.Pod, options)}
		for key, amount := range size.Of(whole) {
			sum := amount.DeepCopy()
			sum.Mul(pod.Result.Count.Min)
			sum.Add(sums[key])
			sums[key] = sum
		}
	}
	return sums
}
