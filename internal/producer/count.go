package producer

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

func shard(spec *format.Count, scope *expr.Scope) Shard {
	if spec == nil {
		return Shard{}
	}
	size := bound(spec.Shard.Size, scope)
	if size == nil {
		return Shard{}
	}
	return Shard{Label: scope.Text(spec.Shard.Label), Size: *size}
}

func surge(spec *format.Count, scope *expr.Scope) intstr.IntOrString {
	if spec == nil {
		return intstr.IntOrString{}
	}
	value := scope.Render(spec.Surge)
	if value == nil {
		return intstr.IntOrString{}
	}
	return intstr.Parse(quantity.Text(value))
}

func count(spec *format.Count, scope *expr.Scope) result.Count {
	if spec == nil {
		return result.Exactly(1)
	}
	c := result.Count{Max: bound(spec.Max, scope)}
	if least := bound(spec.Min, scope); least != nil {
		c.Min = *least
	}
	if c.Max != nil {
		c.Min = min(c.Min, *c.Max)
	}
	return c
}

// bound evaluates a number of pods, which is nil when absent.
func bound(template any, scope *expr.Scope) *int64 {
	value := scope.Render(template)
	if n, ok := value.(float64); ok && n == math.Trunc(n) {
		value = int64(n)
	}
	n, ok := value.(int64)
	if ok && n >= 0 && n <= math.MaxInt32 {
		return &n
	}
	if value != nil {
		scope.Fail(fmt.Errorf("a count must be a whole number from 0 to %d", math.MaxInt32))
	}
	return nil
}
