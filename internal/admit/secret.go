package admit

import "maps"

// WithoutSecrets returns an object that a policy may read and quote: a Secret
// keeps its keys and loses their values, and any other object is unchanged.
func WithoutSecrets(object map[string]any) map[string]any {
	if object["kind"] != "Secret" || object["apiVersion"] != "v1" {
		return object
	}
	keys := map[string]any{}
	for _, field := range []string{"data", "stringData"} {
		values, _ := object[field].(map[string]any)
		for key := range values {
			keys[key] = ""
		}
	}
	out := maps.Clone(object)
	delete(out, "stringData")
	out["data"] = keys
	if metadata, ok := object["metadata"].(map[string]any); ok {
		if annotations, ok := metadata["annotations"].(map[string]any); ok {
			metadata, annotations = maps.Clone(metadata), maps.Clone(annotations)
			delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
			metadata["annotations"], out["metadata"] = annotations, metadata
		}
	}
	return out
}
