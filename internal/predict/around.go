package predict

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// noLabel selects every pod, for a template without labels.
var noLabel = map[string]any{"matchExpressions": []any{map[string]any{"key": "podtailor.dev/none", "operator": "DoesNotExist"}}}

// Around completes the workload that an operator writes: it gets the pod as its
// template, and where they are missing, the fields that its kind requires.
func Around(workload map[string]any, count result.Count, pod map[string]any) map[string]any {
	kind, _ := workload["kind"].(string)
	metadata, _ := pod["metadata"].(map[string]any)
	template := fieldpath.Keys("spec").Set(nil, pod["spec"])
	for _, key := range []string{"labels", "annotations"} {
		if metadata[key] != nil {
			template = fieldpath.Keys("metadata", key).Set(template, metadata[key])
		}
	}
	selector := noLabel
	if labels, _ := metadata["labels"].(map[string]any); len(labels) > 0 {
		selector = map[string]any{"matchLabels": labels}
	}
	var required map[string]any
	switch replicas := max(count.Min, 1); kind {
	case "Deployment", "ReplicaSet":
		required = map[string]any{"selector": selector, "replicas": replicas}
	case "StatefulSet":
		service, ok := fieldpath.Keys("spec", "subdomain").Get(pod)
		if !ok {
			service, _ = fieldpath.Keys("metadata", "name").Get(workload)
		}
		required = map[string]any{"selector": selector, "replicas": replicas, "serviceName": service}
	case "ReplicationController":
		required = map[string]any{"replicas": replicas}
	case "DaemonSet":
		required = map[string]any{"selector": selector}
	case "CronJob":
		required = map[string]any{"schedule": "@daily"}
	}
	for key, value := range required {
		if _, given := fieldpath.Keys("spec", key).Get(workload); !given {
			workload = fieldpath.Keys("spec", key).Set(workload, value)
		}
	}
	return TemplatePath(kind).Set(workload, template)
}
