package measure

import (
	"fmt"
	"slices"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// autoscaler is the part of a VerticalPodAutoscaler that says what it measured.
type autoscaler struct {
	Spec struct {
		TargetRef autoscalingv1.CrossVersionObjectReference `json:"targetRef"`
	} `json:"spec"`
	Status struct {
		Conditions     []condition `json:"conditions"`
		Recommendation struct {
			Containers []recommendation `json:"containerRecommendations"`
		} `json:"recommendation"`
	} `json:"status"`

	object *manifest.Object
}

type condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

type recommendation struct {
	Name       string              `json:"containerName"`
	Target     corev1.ResourceList `json:"target"`
	UpperBound corev1.ResourceList `json:"upperBound"`
}

func (m *Measurements) addRecommendations(pods []*check.Pod) {
	byCluster := map[*check.Cluster]map[result.Ref][]autoscaler{}
	for _, pod := range pods {
		if byCluster[pod.Cluster] == nil {
			byCluster[pod.Cluster] = m.autoscalersOf(pod.Cluster)
		}
		r := &pod.Result
		targets := []result.Ref{r.Owner.Unversioned()}
		if pod.Spawned != nil && pod.Spawned.Workload != nil {
			workload := manifest.New(pod.Spawned.Workload.Object, result.Origin{})
			targets = append(targets, result.Ref{Kind: workload.GetKind(), Namespace: r.Namespace, Name: workload.GetName()})
		}
		for _, target := range targets {
			for _, a := range byCluster[pod.Cluster][target] {
				for _, c := range a.Status.Recommendation.Containers {
					m.add(idOf(r, c.Name), a.sizes(c))
				}
			}
		}
	}
}

// autoscalersOf finds them by their targets. A chart's own, which has no status,
// does not hide the cluster's.
func (m *Measurements) autoscalersOf(cluster *check.Cluster) map[result.Ref][]autoscaler {
	const group, kind = "autoscaling.k8s.io", "VerticalPodAutoscaler"
	found := map[result.Ref][]autoscaler{}
	for _, o := range result.Distinct(slices.Concat(cluster.Existing().OfKind(group, kind), cluster.Rules.OfKind(group, kind))) {
		a := autoscaler{object: o}
		if o.Object["status"] == nil {
			continue
		} else if err := o.Decode(&a); err != nil {
			m.Notes = append(m.Notes, "a recommendation is left out: "+err.Error())
			continue
		}
		target := result.Ref{Kind: a.Spec.TargetRef.Kind, Namespace: o.GetNamespace(), Name: a.Spec.TargetRef.Name}
		found[target] = append(found[target], a)
	}
	return found
}

func (a autoscaler) sizes(r recommendation) Container {
	// The recommender keeps eight days unless it is told otherwise.
	source := a.object.Ref().String() + ", from up to 8 days"
	created := a.object.GetCreationTimestamp().Time
	c := Container{Sizes: map[quantity.Key]Size{}}
	if time.Since(created) < leastHistory || slices.Contains(a.Status.Conditions, condition{"LowConfidence", "True"}) {
		c.Guess, source = true, a.object.Ref().String()+", which has too little history"
	}
	c.Source = source
	for name, shown := range map[corev1.ResourceName]*string{corev1.ResourceCPU: &c.CPU, corev1.ResourceMemory: &c.Memory} {
		target, upper := r.Target[name], r.UpperBound[name]
		if target.Sign() <= 0 {
			continue
		}
		request := target
		if name == corev1.ResourceMemory && target.Value()%1_000_000 != 0 {
			request = Round(name, target.AsApproximateFloat64())
		}
		*shown = request.String()
		c.Sizes[quantity.Request(name)] = Size{request, "the target of " + source}
		// The upper bound starts vast, and comes down as history grows.
		limit := Size{Round(name, 2*target.AsApproximateFloat64()), "twice the target of " + source}
		switch {
		case upper.Cmp(target) <= 0:
			limit = Size{Round(name, limitHeadroom*target.AsApproximateFloat64()), fmt.Sprintf("%s above the target of %s", percent(limitHeadroom), source)}
		case upper.Cmp(limit.Value) < 0:
			limit = Size{Round(name, upper.AsApproximateFloat64()), "the upper bound of " + source}
		}
		c.Sizes[quantity.Limit(name)] = limit
	}
	return c
}
