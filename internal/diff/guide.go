package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/quantity"
)

// guide is what is known of a value: its Go type, its schema, or neither.
type guide struct {
	goType reflect.Type
	schema quantity.Schema
	// key is the field's name, and tag its tag if inStruct is set.
	key      string
	inStruct bool
	tag      reflect.StructTag
}

func guideFor(kind schema.GroupVersionKind, s quantity.Schema) guide {
	if goType, ok := scheme.Scheme.AllKnownTypes()[kind]; ok {
		return guide{goType: goType}
	}
	return guide{goType: reflect.TypeFor[metav1.PartialObjectMetadata](), schema: s}
}

func (g guide) is(kind reflect.Kind) (reflect.Type, bool) {
	t := g.goType
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t, t != nil && t.Kind() == kind
}

func (g guide) field(key string) guide {
	inner := guide{schema: g.schema.Field(key), key: key}
	if t, ok := g.is(reflect.Map); ok {
		inner.goType = t.Elem()
	} else if t, ok := g.is(reflect.Struct); ok {
		if field, ok := quantity.Field(t, key); ok {
			inner.goType, inner.inStruct, inner.tag = field.Type, true, field.Tag
		}
	}
	return inner
}

func (g guide) element() guide {
	inner := guide{schema: g.schema.Items()}
	if t, ok := g.is(reflect.Slice); ok {
		inner.goType = t.Elem()
	}
	return inner
}

// mergeKeys names the fields that tell a list's elements apart.
func (g guide) mergeKeys() []string {
	var keys []string
	declared, _ := g.schema["x-kubernetes-list-map-keys"].([]any)
	for _, key := range declared {
		keys = append(keys, fmt.Sprint(key))
	}
	tag := g.tag
	if g.goType == nil && keys == nil {
		// A custom resource's containers and volumes end up in a pod.
		for _, t := range []reflect.Type{reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container]()} {
			if field, ok := quantity.Field(t, g.key); ok {
				tag = field.Tag
			}
		}
	}
	switch key := tag.Get("patchMergeKey"); key {
	case "":
		return keys
	case "port", "containerPort":
		return []string{key, "protocol"}
	case "topologyKey":
		return []string{key, "whenUnsatisfiable"}
	default:
		return []string{key}
	}
}

// keyList gives a list the type that says how to compare it.
func keyList(list []any, g guide) any {
	if len(list) == 0 {
		return list
	}
	fields := g.mergeKeys()
	if keys := keysOf(list, fields); keys != nil {
		return keyed{list, keys, orderMatters(g.key, list)}
	}
	if g.schema["x-kubernetes-list-type"] == "set" || g.key == "tolerations" || fields == nil && g.tag.Get("patchStrategy") == "merge" {
		return set(list)
	}
	if keys := keysOf(list, []string{"name"}); keys != nil {
		return keyed{list, keys, true}
	}
	return list
}

// keysOf returns each element's key, or nil if one has none or two share one.
func keysOf(list []any, fields []string) []string {
	keys, seen := make([]string, len(list)), make(map[string]bool, len(list))
	for i, element := range list {
		values, _ := element.(map[string]any)
		var parts []string
		for _, field := range fields {
			// TCP is what a port without a protocol has.
			if value := values[field]; value != nil && (field != "protocol" || value != "TCP") {
				parts = append(parts, quantity.Text(value))
			}
		}
		if keys[i] = strings.Join(parts, "/"); keys[i] == "" || seen[keys[i]] {
			return nil
		}
		seen[keys[i]] = true
	}
	return keys
}

// orderMatters knows the lists that have a merge key and still run in order.
func orderMatters(key string, list []any) bool {
	if key == "env" {
		// A variable can refer only to those before it.
		return slices.ContainsFunc(list, func(variable any) bool { return strings.Contains(textAt(variable, "value"), "$(") })
	}
	return key == "initContainers" || key == "webhooks" || key == "variables"
}
