package measure

import (
	"cmp"
	"fmt"
	"time"

	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/quantity"
)

// How use becomes sizes. docs/measured.md has these too.
const (
	cpuPercentile   = 95
	requestHeadroom = 1.15
	limitHeadroom   = 1.3
	// killedHeadroom is larger, since nobody knows what the container needed.
	killedHeadroom = 1.5
	// leastHistory is one daily cycle.
	leastHistory = 24 * time.Hour
)

// series is what Prometheus knows of one container, over all its replicas. Zero
// stands for no answer.
type series struct {
	hasCPU                bool
	cpu, cpuPeak, memPeak float64
	// hours counts those of the window in which it ran.
	hours float64
	// killedAt is the memory limit at which it was killed, or 1 if that is unknown.
	killedAt float64
}

func percent(factor float64) string { return fmt.Sprintf("%.0f%%", (factor-1)*100) }

// sizes needs the container's present memory limit for a kill at an unknown one.
func (s series) sizes(window time.Duration, memoryLimit float64) Container {
	const cpu, memory = corev1.ResourceCPU, corev1.ResourceMemory
	c := Container{Sizes: map[quantity.Key]Size{}}
	period := model.Duration(window).String()
	seen := min(time.Duration(s.hours)*time.Hour, window)
	switch c.Guess = seen < leastHistory; {
	case c.Guess:
		period = fmt.Sprintf("only %.0fh, which is too little history", max(seen.Hours(), 1))
	case seen < window*9/10:
		period = model.Duration(seen).String() + " of the last " + period
	}
	c.Source = "Prometheus, over " + period
	set := func(key quantity.Key, amount float64, how string) {
		c.Sizes[key] = Size{Round(key.Resource, amount), how + " in " + c.Source}
	}
	shown := func(name corev1.ResourceName, amount float64) string { return new(Round(name, amount)).String() }
	if s.hasCPU {
		c.CPU = shown(cpu, s.cpu)
		set(quantity.Request(cpu), s.cpu, fmt.Sprintf("the %dth percentile", cpuPercentile))
		set(quantity.Limit(cpu), max(s.cpu, s.cpuPeak)*limitHeadroom, percent(limitHeadroom)+" above the peak of "+shown(cpu, s.cpuPeak))
	}
	if s.memPeak <= 0 {
		return c
	}
	c.Memory = shown(memory, s.memPeak)
	most, headroom, what := s.memPeak, limitHeadroom, " above the peak of "+c.Memory
	if s.killedAt > 0 {
		// The last sample before a kill may be far below the limit.
		most, headroom = max(most, cmp.Or(s.killedAt-1, memoryLimit)), killedHeadroom
		what = " above the " + shown(memory, most) + " at which it was killed for memory"
	}
	set(quantity.Request(memory), most*requestHeadroom, percent(requestHeadroom)+what)
	set(quantity.Limit(memory), most*headroom, percent(headroom)+what)
	return c
}
