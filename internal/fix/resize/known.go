package resize

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/advice"
	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

var memoryLimit = quantity.Limit(corev1.ResourceMemory)

// known gives the numbers that something backs for a container: the user's sizes,
// then measurements, then what advice found to be meant. own is what it has.
func (o Options) known(pod *check.Pod, name string, own size.Set) map[quantity.Key]size.Number {
	numbers := map[quantity.Key]size.Number{}
	meant := advised(pod, name)
	maps.Copy(numbers, meant)
	for key, n := range o.measured(pod, name) {
		// A measurement says that this limit is enough, though it only repeats the request.
		if request := own[quantity.Request(key.Resource)]; key.List == quantity.Limits && request.Cmp(n.Value) > 0 {
			n.Value, n.Source = request, "the container's request, which is more than "+n.Source
		}
		if _, isMeant := meant[key]; !n.Guess || !isMeant {
			numbers[key] = n
		}
	}
	if floor, hasHeap := heapFloor(pod, name); hasHeap && floor.Value.Cmp(numbers[memoryLimit].Value) > 0 {
		if request := own[quantity.Request(corev1.ResourceMemory)]; request.Cmp(floor.Value) < 0 {
			n, backed := numbers[memoryLimit]
			if floor.Guess = !backed || n.Guess; floor.Guess {
				floor.Source = "a guess, " + floor.Source
			}
			numbers[memoryLimit] = floor
		}
	}
	maps.Copy(numbers, o.Sizes.For(name))
	return numbers
}

func (o Options) measured(pod *check.Pod, name string) map[quantity.Key]size.Number {
	numbers := map[quantity.Key]size.Number{}
	if o.Measured == nil {
		return numbers
	}
	c := o.Measured.Of(&pod.Result, name)
	for key, s := range c.Sizes {
		if c.Guess {
			s.Source = "a guess: " + s.Source
		}
		numbers[key] = size.Number{Value: s.Value, Source: s.Source, Guess: c.Guess}
	}
	return numbers
}

// advised gives the sizes in values that reach nothing, and the defaults that a
// setting discards.
func advised(pod *check.Pod, name string) map[quantity.Key]size.Number {
	numbers := map[quantity.Key]size.Number{}
	for _, f := range pod.Result.Findings {
		if f.Stage != result.StageAdvice || !slices.Contains([]string{advice.UnusedValue, advice.DefaultsDropped}, f.Rule) {
			continue
		}
		for _, v := range f.Violations {
			key, isSize := quantity.KeyAt(v.Field)
			if q, err := quantity.Parse(v.Bound); isSize && err == nil && v.Container == name {
				numbers[key] = size.Number{Value: q, Source: adviceSource(pod, f, name)}
			}
		}
	}
	return numbers
}

func adviceSource(pod *check.Pod, f result.Finding, container string) string {
	if f.Rule == advice.UnusedValue {
		return "your value " + f.Path + ", which the chart does not read"
	}
	return "the default of " + pod.Admitted.AddedBy[container]
}
