package predict

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Target is an autoscaler's aim for use as a share of requests.
type Target struct {
	Autoscaler *manifest.Object
	Resource   corev1.ResourceName
	// Container is empty for a target over the whole pod.
	Container string
}

// Covers reports whether a container's request counts towards the target.
func (t Target) Covers(c result.Container) bool {
	return c.Role != result.Init && (t.Container == "" || t.Container == c.Name)
}

// Targets holds the utilization targets of each workload, by its unversioned name.
type Targets map[result.Ref][]Target

// FindTargets reads HorizontalPodAutoscalers and KEDA's ScaledObjects.
func FindTargets(set *rules.Set) Targets {
	found := Targets{}
	add := func(o *manifest.Object, resource, container string) {
		found[target(o)] = append(found[target(o)], Target{o, corev1.ResourceName(resource), container})
	}
	for _, o := range set.OfKind("autoscaling", "HorizontalPodAutoscaler") {
		metrics := mapsAt(o, "metrics")
		// Without metrics the target is CPU. The first version keeps them in an annotation.
		if len(metrics) == 0 && (o.GetAnnotations()["autoscaling.alpha.kubernetes.io/metrics"] == "" || number(o, "targetCPUUtilizationPercentage", 0) > 0) {
			add(o, "cpu", "")
		}
		for _, metric := range metrics {
			for _, key := range []string{"resource", "containerResource"} {
				if _, isShare := fieldpath.Keys(key, "target", "averageUtilization").Get(metric); isShare && strings.EqualFold(text(metric, "type"), key) {
					add(o, text(metric, key, "name"), text(metric, key, "container"))
				}
			}
		}
	}
	for _, o := range set.OfKind("keda.sh", "ScaledObject") {
		for _, trigger := range mapsAt(o, "triggers") {
			if kind := text(trigger, "type"); (kind == "cpu" || kind == "memory") && cmp.Or(text(trigger, "metricType"), text(trigger, "metadata", "type")) == "Utilization" {
				add(o, kind, text(trigger, "metadata", "containerName"))
			}
		}
	}
	return found
}

func mapsAt(o *manifest.Object, key string) (all []map[string]any) {
	value, _ := fieldpath.Keys("spec", key).Get(o.Object)
	list, _ := value.([]any)
	for _, element := range list {
		if fields, ok := element.(map[string]any); ok {
			all = append(all, fields)
		}
	}
	return all
}

func text(fields map[string]any, keys ...string) string {
	value, _, _ := unstructured.NestedString(fields, keys...)
	return value
}
