package check

import (
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// variations gives up to two changes to a pod. One puts other values at the
// paths. The other takes away those that hold a list or a map; a single value is
// rough only in what it says. Each may be applied twice to the same effect.
func variations(pod map[string]any, paths []fieldpath.Path) []func(map[string]any) map[string]any {
	var varied, removed []fieldpath.Path
	var values []any
	for _, at := range paths {
		if !hasElements(pod, at) {
			continue
		}
		value, _ := at.Get(pod)
		if another := other(at, value); another != nil {
			varied, values = append(varied, at), append(values, another)
		}
		switch value.(type) {
		case []any, map[string]any:
			removed = append(removed, at)
		}
	}
	var changes []func(map[string]any) map[string]any
	if len(varied) > 0 {
		changes = append(changes, func(pod map[string]any) map[string]any {
			for i, at := range varied {
				pod = at.Set(pod, values[i])
			}
			return pod
		})
	}
	if len(removed) > 0 {
		changes = append(changes, func(pod map[string]any) map[string]any {
			for _, at := range removed {
				pod = at.Delete(pod)
			}
			return pod
		})
	}
	return changes
}

// hasElements reports whether the pod has every container, or other element of
// a list, that a path leads through.
func hasElements(pod map[string]any, at fieldpath.Path) bool {
	for i, step := range at {
		if _, ok := at[:i+1].Get(pod); !ok && step.Kind != fieldpath.ByKey {
			return false
		}
	}
	return true
}

// other is a different value for a field, with more in it than podtailor knew.
func other(at fieldpath.Path, value any) any {
	more := sample(fieldOf(at))
	if value == nil {
		return more
	}
	if image, ok := value.(string); ok && fieldOf(at) == "image" && !strings.Contains(image, "@") {
		return image + "0@sha256:" + strings.Repeat("0", 64)
	}
	list, isList := altered(value).([]any)
	if extra, ok := more.([]any); ok && isList {
		return slices.Concat(list, extra)
	}
	return altered(value)
}

// altered changes every single value but the names of things. Text keeps its
// length and all but its end, so an image keeps its registry.
func altered(value any) any {
	switch v := value.(type) {
	case string:
		if strings.HasSuffix(v, "0") {
			return v[:len(v)-1] + "1"
		}
		return strings.ToValidUTF8(v[:max(len(v)-1, 0)], "") + "0"
	case bool:
		return !v
	case int64:
		return v + 1
	case []any:
		out := make([]any, len(v))
		for i, element := range v {
			out[i] = altered(element)
		}
		return out
	case map[string]any:
		out := maps.Clone(v)
		for key, element := range v {
			// Kubernetes allows few values in these, and a wrong one proves nothing.
			if !slices.Contains([]string{"name", "mountPath", "protocol", "scheme", "operator", "valueFrom"}, key) {
				out[key] = altered(element)
			}
		}
		return out
	}
	return value
}

// sample is something ordinary for a field to hold, or nil.
func sample(field string) any {
	const word = "unknown"
	switch field {
	case "args", "command":
		return []any{word}
	case "env":
		return []any{map[string]any{"name": "UNKNOWN", "value": word}}
	case "ports":
		return []any{map[string]any{"name": word, "containerPort": int64(8080)}}
	case "volumes":
		return []any{map[string]any{"name": word, "emptyDir": map[string]any{}}}
	case "volumeMounts":
		return []any{map[string]any{"name": word, "mountPath": "/" + word}}
	case "livenessProbe", "readinessProbe", "startupProbe":
		return map[string]any{"httpGet": map[string]any{"path": "/" + field, "port": int64(8080)}}
	case "securityContext":
		return map[string]any{
			"runAsNonRoot": true, "readOnlyRootFilesystem": true, "allowPrivilegeEscalation": false,
			"capabilities": map[string]any{"drop": []any{"ALL"}}, "seccompProfile": map[string]any{"type": "RuntimeDefault"},
		}
	}
	return nil
}
