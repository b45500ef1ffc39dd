package predict

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Around returns the least workload of a built-in kind that would make the given
// pod. It stands for one that an operator writes, of which only the pod is known.
func Around(kind, name string, count result.Count, pod map[string]any) map[string]any {
	metadata, _ := pod["metadata"].(map[string]any)
	apiVersion, spec := "batch/v1", map[string]any{}
	if kind != "Job" {
		apiVersion, spec["selector"] = "apps/v1", map[string]any{"matchLabels": metadata["labels"]}
		spec["replicas"] = max(count.Min, 1)
	}
	return fieldpath.Keys("spec", "template").Set(map[string]any{
		"apiVersion": apiVersion, "kind": kind, "spec": spec,
		"metadata": map[string]any{"name": name, "namespace": metadata["namespace"], "labels": metadata["labels"]},
	}, map[string]any{
		"metadata": map[string]any{"labels": metadata["labels"], "annotations": metadata["annotations"]},
		"spec":     pod["spec"],
	})
}
