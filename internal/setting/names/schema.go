package names

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// A schema may refer to itself, and some embed all of Kubernetes' types.
const (
	maxSchemaDepth = 6
	maxSchemaSteps = 50_000
)

// inSchema lists the properties of a values schema.
func inSchema(data []byte) []fieldpath.Path {
	var root map[string]any
	if json.Unmarshal(data, &root) != nil {
		return nil
	}
	type entry struct {
		at     fieldpath.Path
		schema any
	}
	var paths []fieldpath.Path
	// Breadth first, so that the limit cuts off the deepest.
	queue := []entry{{nil, root}}
	for i := 0; i < min(len(queue), maxSchemaSteps); i++ {
		at := queue[i].at
		schema, _ := queue[i].schema.(map[string]any)
		if ref, _ := schema["$ref"].(string); strings.HasPrefix(ref, "#/") {
			target, _ := fieldpath.Keys(strings.Split(ref[2:], "/")...).Get(root)
			queue = append(queue, entry{at, target})
		}
		for _, key := range []string{"allOf", "anyOf", "oneOf"} {
			parts, _ := schema[key].([]any)
			for _, part := range parts {
				queue = append(queue, entry{at, part})
			}
		}
		if properties, _ := schema["properties"].(map[string]any); len(at) < maxSchemaDepth && len(queue) < maxSchemaSteps {
			for _, key := range slices.Sorted(maps.Keys(properties)) {
				paths = append(paths, at.Key(key))
				queue = append(queue, entry{at.Key(key), properties[key]})
			}
		}
	}
	return paths
}
