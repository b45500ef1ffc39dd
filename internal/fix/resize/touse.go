package resize

import (
	"context"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/remedy"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/measure"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// far reports whether a size is worth changing: by more than a quarter of the
// larger, and by more than 20m or 16Mi.
func far(name corev1.ResourceName, has, wanted resource.Quantity) bool {
	a, b, least := has.AsApproximateFloat64(), wanted.AsApproximateFloat64(), float64(16<<20)
	if name == corev1.ResourceCPU {
		least = 0.02
	}
	return a == 0 || math.Abs(a-b) > max(max(a, b)/4, least)
}

// ToUse is the remedy that brings containers to their measured sizes. It takes one
// resource of one container at a time, and keeps what meets the rules and the QoS class.
func (o Options) ToUse(ctx context.Context, s *remedy.Search, at *remedy.Attempt) (edits []edit.Edit) {
	class := at.Pod.Result.QOS
	for _, c := range at.Pod.Result.Containers {
		measured := o.measured(s.Pod, c.Name)
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			if _, isMeasured := measured[quantity.Request(name)]; !isMeasured || c.Role == result.Init {
				continue
			}
			obstruct := func(reason, wayOut string) {
				s.Obstacles = append(s.Obstacles, remedy.Obstacle{Container: c.Name, Reason: reason, WayOut: wayOut})
			}
			next, changes := meetingRules(ctx, s, at, c, sizesForUse(s, at, c, name, measured))
			switch broken, breaks := at.Left.FirstNew(next.Findings); {
			case len(changes) == 0:
			case breaks:
				obstruct(fmt.Sprintf("its measured %s would bring a new finding: %s", name, broken.Message), "change the rule, or leave the size as it is")
			case next.Pod.Result.QOS != class:
				obstruct(fmt.Sprintf("its measured sizes would make the pod %s, where it is %s", next.Pod.Result.QOS, class), "give it a request of your own, and run fix again")
			default:
				at, edits = next, append(edits, noteAutoscaler(s, c, changes)...)
			}
		}
	}
	return edits
}

// sizesForUse gives the request and limit of one resource that should change. It
// adds no limit, and lowers none of CPU unless the QoS class needs that.
func sizesForUse(s *remedy.Search, at *remedy.Attempt, c result.Container, name corev1.ResourceName, measured map[quantity.Key]size.Number) map[quantity.Key]size.Number {
	has, requestKey, limitKey := size.Of(c.Resources), quantity.Request(name), quantity.Limit(name)
	// What an earlier remedy chose is from the same numbers, or is the user's.
	if slices.ContainsFunc(at.Edits, func(e edit.Edit) bool { return e.Container == c.Name && slices.Equal(e.Path, requestKey.Path()) }) {
		return nil
	}
	request, limit := measured[requestKey], measured[limitKey]
	oldLimit, limited := has[limitKey]
	limitMoves := limited && oldLimit.Cmp(request.Value) < 0
	if limited && name == corev1.ResourceMemory {
		if floor, hasHeap := heapFloor(s.Pod, c.Name); hasHeap && floor.Value.Cmp(limit.Value) > 0 {
			limit.Value, limit.Source = floor.Value, floor.Source
			limitMoves = limitMoves || oldLimit.Cmp(limit.Value) > 0 && far(name, oldLimit, limit.Value)
		} else {
			limitMoves = limitMoves || far(name, oldLimit, limit.Value)
		}
	}
	changes := map[quantity.Key]size.Number{}
	if at.Pod.Result.QOS == corev1.PodQOSGuaranteed {
		if name == corev1.ResourceCPU {
			limit, limitMoves = request, far(name, oldLimit, request.Value)
		}
		if limitMoves {
			changes[requestKey], changes[limitKey] = limit, limit
		}
		return changes
	}
	if limitMoves {
		changes[limitKey] = limit
	}
	_, written := size.In(s.Pod.Written(), c.Name)[requestKey]
	if old := has[requestKey]; far(name, old, request.Value) || limitMoves && (!written || old.Cmp(limit.Value) > 0) {
		changes[requestKey] = request
	}
	return changes
}

// meetingRules tries the sizes, and moves them towards what the container had for
// as long as a rule names a bound that they pass.
func meetingRules(ctx context.Context, s *remedy.Search, at *remedy.Attempt, c result.Container, sizes map[quantity.Key]size.Number) (*remedy.Attempt, []edit.Edit) {
	has := size.Of(c.Resources)
	for round := 0; ; round++ {
		var edits []edit.Edit
		for _, key := range quantity.Keys(sizes) {
			if n := sizes[key]; !n.Value.Equal(has[key]) {
				e := size.Edit(c.Name, key, has, n, false)
				if key == quantity.Limit(corev1.ResourceCPU) && n.Value.Cmp(has[key]) < 0 {
					e.Note = "to keep the pod Guaranteed the CPU limit follows the request, which throttles the container at its peaks"
				}
				e.Wanted = true
				edits = append(edits, e)
			}
		}
		next := s.Try(ctx, at, edits...)
		if round == 3 || len(edits) == 0 || next.Left.Within(at.Left) {
			return next, edits
		}
		guaranteed := at.Pod.Result.QOS == corev1.PodQOSGuaranteed
		for _, f := range next.Findings {
			for _, v := range f.Violations {
				if v.Container == c.Name && f.Severity == result.Error {
					withinBound(sizes, has, v, tally.RuleOf(f), guaranteed)
				}
			}
		}
	}
}

// withinBound changes sizes to meet one violation. It never lowers a memory limit.
func withinBound(sizes map[quantity.Key]size.Number, has size.Set, v result.Violation, by tally.Rule, guaranteed bool) {
	key, isSize := quantity.KeyAt(v.Field)
	bound, err := quantity.Parse(v.Bound)
	request, limit := quantity.Request(key.Resource), quantity.Limit(key.Resource)
	_, movesRequest := sizes[request]
	_, movesLimit := sizes[limit]
	if !isSize || err != nil || !movesRequest && !movesLimit {
		return
	}
	n := size.Number{Value: bound, Guess: sizes[request].Guess || sizes[limit].Guess}
	switch {
	case v.Reason == result.BelowMinimum:
		n.Source = "the minimum of " + by.String() + ", which is more than it uses"
	case v.Reason == result.AboveMaximum && (key.Resource == corev1.ResourceCPU || bound.Cmp(has[key]) >= 0):
		n.Source = "the maximum of " + by.String() + ", which is less than its use calls for"
	case v.Reason == result.AboveRatio:
		most := has[limit]
		if movesLimit {
			most = sizes[limit].Value
		}
		key, n.Source = request, "the ratio to the limit that "+by.String()+" allows"
		n.Value = measure.Round(key.Resource, most.AsApproximateFloat64()/bound.AsApproximateFloat64())
	default:
		return
	}
	if sizes[key] = n; guaranteed {
		sizes[request], sizes[limit] = n, n
	}
}

// noteAutoscaler says so when an edit moves a request that a target is a share of.
func noteAutoscaler(s *remedy.Search, c result.Container, edits []edit.Edit) []edit.Edit {
	for _, t := range s.Pod.Targets() {
		for i, e := range edits {
			if t.Covers(c) && slices.Equal(e.Path, quantity.Request(t.Resource).Path()) {
				edits[i].Note = fmt.Sprintf("%s scales on %s as a share of this request, so it will now scale at a different load", t.Autoscaler.Ref(), t.Resource)
			}
		}
	}
	return edits
}
