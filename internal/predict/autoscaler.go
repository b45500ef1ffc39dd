package predict

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Autoscalers holds the bounds that autoscalers set on workloads' replicas.
type Autoscalers map[result.Ref]result.Count

// FindAutoscalers reads HorizontalPodAutoscalers and KEDA's ScaledObjects.
func FindAutoscalers(set *rules.Set) Autoscalers {
	found := Autoscalers{}
	for _, o := range set.OfKind("autoscaling", "HorizontalPodAutoscaler") {
		least := number(o, "minReplicas", 1)
		found[target(o)] = result.Count{Min: least, Max: new(max(least, number(o, "maxReplicas", least)))}
	}
	for _, o := range set.OfKind("keda.sh", "ScaledObject") {
		least := number(o, "minReplicaCount", 0)
		found[target(o)] = result.Count{Min: least, Max: new(max(least, number(o, "maxReplicaCount", 100)))}
	}
	return found
}

// Count returns the bounds on an owner's replicas, or written if it has no
// autoscaler.
func (a Autoscalers) Count(owner result.Ref, written result.Count) result.Count {
	if count, ok := a[owner.Unversioned()]; ok {
		return count
	}
	return written
}

func target(o *manifest.Object) result.Ref {
	kind, _, _ := unstructured.NestedString(o.Object, "spec", "scaleTargetRef", "kind")
	name, _, _ := unstructured.NestedString(o.Object, "spec", "scaleTargetRef", "name")
	return result.Ref{Kind: cmp.Or(kind, "Deployment"), Namespace: o.GetNamespace(), Name: name}
}

func number(o *manifest.Object, key string, absent int64) int64 {
	if n, ok, _ := unstructured.NestedInt64(o.Object, "spec", key); ok {
		return max(n, 0)
	}
	return absent
}
