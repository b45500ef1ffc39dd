// Package measure turns what containers were seen to use into sizes. It reads
// the recommendations of VerticalPodAutoscalers, and asks Prometheus.
//
// A container that was not measured has no size here, and never one of zero.
package measure

import (
	"context"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Size is a request or limit that a measurement calls for.
type Size struct {
	Value  resource.Quantity
	Source string
}

// Container is one container's use, and the sizes that follow from it.
type Container struct {
	result.Use
	Sizes map[quantity.Key]Size
}

// Measurements hold for every run of the same inputs. The zero value holds none.
type Measurements struct {
	byContainer map[containerID]Container
	// Notes say what could not be measured.
	Notes []string
}

type containerID struct{ cluster, namespace, kind, pod, container string }

func idOf(pod *result.Pod, container string) containerID {
	return containerID{pod.Cluster, pod.Namespace, pod.Owner.Kind, pod.Name, container}
}

// Take measures the containers of some pods. Prometheus is asked only if it has
// a URL, and then wins unless it alone has too little history.
func Take(ctx context.Context, pods []*check.Pod, p Prometheus) (*Measurements, error) {
	m := &Measurements{byContainer: map[containerID]Container{}}
	m.addRecommendations(pods)
	if p.URL == "" {
		return m, nil
	}
	return m, m.addSeries(ctx, pods, p)
}

func (m *Measurements) add(id containerID, c Container) {
	if earlier, measured := m.byContainer[id]; len(c.Sizes) > 0 && (!measured || earlier.Guess || !c.Guess) {
		m.byContainer[id] = c
	}
}

// Of returns a container's measurement, which has no sizes if there is none.
func (m *Measurements) Of(pod *result.Pod, container string) Container {
	return m.byContainer[idOf(pod, container)]
}

// Empty reports whether no container was measured.
func (m *Measurements) Empty() bool { return len(m.byContainer) == 0 }

// Show puts each container's use, and the notes, into a result.
func (m *Measurements) Show(r *result.Result) {
	r.Assumptions = append(r.Assumptions, m.Notes...)
	for _, pod := range r.Pods {
		for i, c := range pod.Containers {
			if measured := m.Of(pod, c.Name); len(measured.Sizes) > 0 {
				pod.Containers[i].Use = &measured.Use
			}
		}
	}
}

// Round gives cores in steps of ten millicores, or bytes in mebibytes, rounded
// up and never zero.
func Round(name corev1.ResourceName, amount float64) resource.Quantity {
	// A rate of 0.2 may come back a hair above it.
	steps := func(size float64) int64 { return max(int64(math.Ceil(amount/size-1e-4)), 1) }
	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(steps(0.01)*10, resource.DecimalSI)
	}
	return *resource.NewQuantity(steps(1<<20)<<20, resource.BinarySI)
}
