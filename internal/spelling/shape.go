package spelling

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

const constraints = "constraints.gatekeeper.sh"

// shape is the fields that a map, or each map in a list, may have. A nil shape
// allows anything.
type shape interface {
	field(key string) (child shape, known bool)
	// names lists the fixed fields, in order. The caller owns the list.
	names() []string
}

// shapeOf is complete unless the cluster may know more fields than it does.
func shapeOf(o *manifest.Object, definitions Definitions) (s shape, complete bool) {
	kind := o.GroupVersionKind()
	if typed, err := scheme.Scheme.New(kind); err == nil && kind.Kind != "CustomResourceDefinition" {
		return ofType(reflect.TypeOf(typed)), true
	}
	if crd := definitions.CRD(kind.GroupKind()); crd != nil {
		schema, found := fieldpath.Keys("spec", "versions").Named(kind.Version).Key("schema", "openAPIV3Schema").Get(crd.Object)
		if found {
			return withMetadata(ofSchema(schema)), true
		}
	}
	if kind.Group == constraints {
		return withMetadata(listed{"spec": constraintSpec(kind.Kind, definitions)}), false
	}
	return withMetadata(knownKinds()[kind.Group][kind.Kind]), false
}

// withMetadata adds what every object has to the shape of a custom kind.
func withMetadata(own shape) shape {
	if own == nil {
		return nil
	}
	out := listed{}
	for _, name := range own.names() {
		out[name], _ = own.field(name)
	}
	if child, takesAny := own.field(anyKey); takesAny {
		out[anyKey] = child
	}
	out["apiVersion"], out["kind"], out["status"], out["metadata"] = nil, nil, nil, ofType(reflect.TypeFor[metav1.ObjectMeta]())
	return out
}

// constraintSpec is what Gatekeeper puts into the CRD that it makes of a template.
func constraintSpec(kind string, definitions Definitions) shape {
	// Mutators select objects by the same fields.
	mutator, _ := knownKinds()["mutations.gatekeeper.sh"]["Assign"].field("spec")
	match, _ := mutator.field("match")
	spec := listed{
		"match": match, "parameters": nil, "enforcementAction": nil,
		"scopedEnforcementActions": listed{"action": nil, "enforcementPoints": listed{"name": nil}},
	}
	for _, template := range definitions.OfKind("templates.gatekeeper.sh", "ConstraintTemplate") {
		get := func(keys ...string) any {
			value, _ := fieldpath.Keys("spec", "crd", "spec").Key(keys...).Get(template.Object)
			return value
		}
		// A legacy schema takes any parameter, and is the default before v1.
		legacy := get("validation", "legacySchema")
		if get("names", "kind") == kind && (legacy == false || legacy == nil && template.GroupVersionKind().Version == "v1") {
			spec["parameters"] = ofSchema(get("validation", "openAPIV3Schema"))
		}
	}
	return spec
}

// anyKey stands in a listed shape for all keys that it does not name.
const anyKey = "*"

type listed map[string]shape

func (l listed) field(key string) (shape, bool) {
	child, known := l[key]
	if !known {
		child, known = l[anyKey]
	}
	return child, known
}

func (l listed) names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l)), func(name string) bool { return name == anyKey })
}

type goStruct map[string]reflect.Type

func ofType(t reflect.Type) shape {
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return nil
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice:
		return ofType(t.Elem())
	case t.Kind() == reflect.Map:
		return listed{anyKey: ofType(t.Elem())}
	case t.Kind() == reflect.Struct:
		return goStruct(manifest.FieldTypes(t))
	}
	return nil
}

func (g goStruct) field(key string) (shape, bool) {
	if t, known := g[key]; known {
		return ofType(t), true
	}
	return nil, false
}

func (g goStruct) names() []string { return slices.Sorted(maps.Keys(g)) }

// openAPI is a schema of a CRD, as it is written.
type openAPI map[string]any

func ofSchema(value any) shape {
	schema, _ := value.(map[string]any)
	_, isMap := schema["additionalProperties"].(map[string]any)
	switch {
	case schema["items"] != nil:
		return ofSchema(schema["items"])
	case schema["properties"] == nil && !isMap, schema["x-kubernetes-embedded-resource"] == true:
		return nil
	}
	return openAPI(schema)
}

func (o openAPI) field(key string) (shape, bool) {
	properties, _ := o["properties"].(map[string]any)
	if child, known := properties[key]; known {
		return ofSchema(child), true
	}
	others := o["additionalProperties"]
	return ofSchema(others), others != nil && others != false || o["x-kubernetes-preserve-unknown-fields"] == true
}

func (o openAPI) names() []string {
	properties, _ := o["properties"].(map[string]any)
	return slices.Sorted(maps.Keys(properties))
}
