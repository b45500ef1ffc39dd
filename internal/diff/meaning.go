package diff

import (
	"encoding/base64"
	"maps"
	"math"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/rules"
)

// reader turns objects into their meaning.
type reader struct {
	Options
	crds *rules.Set
}

// meaning returns a copy of an object's content without what does not count,
// in which quantities, secrets and keyed lists have types of their own.
func (r reader) meaning(object *manifest.Object) (map[string]any, error) {
	kind := object.GroupVersionKind()
	if r.Default != nil {
		var err error
		if object, err = r.Default(object); err != nil {
			return nil, err
		}
	}
	s := quantity.SchemaOf(r.crds.Definition(kind.GroupKind()), object.Object)
	content := runtime.DeepCopyJSON(object.Object)
	for _, found := range quantity.Find(content, s) {
		q, err := quantity.Parse(found.Value)
		if err != nil {
			return nil, object.Errorf(found.Path, "%s: %w", found.Path, err)
		}
		setInPlace(content, found.Path, amount{found.Value, q})
	}
	dropServerSet(content)
	normalise(content, guideFor(kind, s))
	delete(content, "kind")
	return content, nil
}

func setInPlace(content any, path fieldpath.Path, value any) {
	last := path[len(path)-1]
	switch parent, _ := path[:len(path)-1].Get(content); parent := parent.(type) {
	case map[string]any:
		parent[last.Key] = value
	case []any:
		parent[last.Index] = value
	}
}

// normalise changes maps in place, and returns the value to keep.
func normalise(value any, g guide) any {
	switch value := value.(type) {
	case map[string]any:
		if value["kind"] == "Secret" {
			hideSecret(value)
		}
		for key, child := range value {
			inner := g.field(key)
			if value[key] = normalise(child, inner); inner.isUnset(value[key]) || key == "creationTimestamp" && child == nil {
				delete(value, key)
			}
		}
	case []any:
		for i, element := range value {
			value[i] = normalise(element, g.element())
		}
		return keyList(value, g)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int64(value)
		}
	}
	return value
}

// isUnset reports whether a server takes a field's value for no value at all.
func (g guide) isUnset(value any) bool {
	if !g.inStruct {
		return value == nil && g.schema["type"] != nil && g.schema["nullable"] != true
	}
	if value == nil || g.goType.Kind() == reflect.Pointer {
		return value == nil
	}
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	case amount:
		return value.quantity.IsZero()
	case keyed, secret:
		return false
	}
	return reflect.ValueOf(value).IsZero()
}

// hideSecret wraps a Secret's values, and moves stringData into data as a
// server does.
func hideSecret(content map[string]any) {
	data, isMap := content["data"].(map[string]any)
	if plain, ok := content["stringData"].(map[string]any); ok && (isMap || content["data"] == nil) {
		data = maps.Collect(maps.All(data))
		for key, value := range plain {
			if text, ok := value.(string); ok {
				value = base64.StdEncoding.EncodeToString([]byte(text))
			}
			data[key] = value
		}
		content["data"] = data
		delete(content, "stringData")
	}
	for key, value := range content {
		fields, isMap := value.(map[string]any)
		switch {
		case !strings.HasSuffix(strings.ToLower(key), "data") || key == "metadata" || value == nil:
		case isMap:
			for name, value := range fields {
				fields[name] = hide(value)
			}
		default:
			content[key] = hide(value)
		}
	}
	// Deploy tools keep a copy of the whole Secret in an annotation.
	annotations, _ := fieldpath.Keys("metadata", "annotations").Get(content)
	copies, _ := annotations.(map[string]any)
	for key, value := range copies {
		if text, _ := value.(string); strings.ContainsAny(text, "{\n") {
			copies[key] = hide(text)
		}
	}
}
