package quantity

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// shape is what a map without a schema is taken for.
type shape int

const (
	noShape shape = iota
	podShape
	resourcesShape
	emptyDirShape
)

// shapeOf recognises the map that stands under key.
func shapeOf(key string, fields map[string]any) shape {
	switch {
	case key == "emptyDir":
		return emptyDirShape
	case isContainerList(fields["containers"]) || isContainerList(fields["initContainers"]):
		return podShape
	case strings.Contains(strings.ToLower(key), "resource"):
		return resourcesShape
	}
	for name := range fields {
		if name != "requests" && name != "limits" && name != "claims" {
			return noShape
		}
	}
	return resourcesShape
}

func isContainerList(value any) bool {
	list, _ := value.([]any)
	return slices.ContainsFunc(list, func(element any) bool {
		fields, _ := element.(map[string]any)
		return fields["name"] != nil || fields["image"] != nil
	})
}

// byShape finds the quantities under one key of a map that has no schema.
func (f *finder) byShape(parent shape, key string, value any) {
	before := len(f.found)
	field, inPod := reflect.StructField{}, false
	if parent == podShape {
		field, inPod = Field(reflect.TypeFor[corev1.PodSpec](), key)
	}
	switch {
	case inPod:
		f.byType(value, field.Type)
	case parent == emptyDirShape && key == "sizeLimit":
		f.add(value)
	default:
		f.bySchema(value, nil)
		return
	}
	kept := slices.DeleteFunc(f.found[before:], func(found Found) bool { return isPlaceholder(found.Value) })
	f.found = f.found[:before+len(kept)]
}

// holdsText knows the keys under which users keep text of their own.
func holdsText(key string) bool {
	key = strings.ToLower(key)
	return key == "env" || key == "stringdata" || key == "nodeselector" ||
		strings.HasSuffix(key, "labels") || strings.HasSuffix(key, "annotations")
}

// isPlaceholder reports whether a value is one that its operator fills in
// later, as in a workflow's template, or takes for unset.
func isPlaceholder(value any) bool {
	text, ok := value.(string)
	return ok && (text == "" || strings.Contains(text, "{{") || strings.Contains(text, "$"))
}
