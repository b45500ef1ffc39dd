package quantity

import (
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Schema is the openAPIV3Schema of one version of a CustomResourceDefinition,
// or a part of it. Nil means unknown.
type Schema map[string]any

// SchemaOf returns the schema that crd, which may be nil, gives object's version.
func SchemaOf(crd, object map[string]any) Schema {
	version := fieldpath.Keys("spec", "versions").Named(kindOf(object).Version)
	value, _ := version.Key("schema", "openAPIV3Schema").Get(crd)
	s, _ := value.(map[string]any)
	return s
}

// Field is the schema of a map's entry, or nil.
func (s Schema) Field(key string) Schema {
	if declared := s.part("properties").part(key); declared != nil {
		return declared
	}
	return s.part("additionalProperties")
}

// Items is the schema of a list's elements, or nil.
func (s Schema) Items() Schema { return s.part("items") }

func (s Schema) part(key string) Schema {
	part, _ := s[key].(map[string]any)
	return part
}

// isQuantity tells a quantity from a port or a percentage, which are
// int-or-string too, by the suffixes in the pattern that generators give it.
func (s Schema) isQuantity() bool {
	pattern, _ := s["pattern"].(string)
	return s["format"] == "quantity" || strings.Contains(pattern, "[KMGTPE]i") && strings.Contains(pattern, "numkMGTPE")
}

// isOpen reports whether the server keeps fields that the schema does not name.
func (s Schema) isOpen() bool {
	return s == nil || s["x-kubernetes-preserve-unknown-fields"] == true || s["additionalProperties"] == true
}

// bySchema finds the quantities of a custom resource. Where the schema is nil
// or open, shapes decide.
func (f *finder) bySchema(value any, s Schema) {
	if s.isQuantity() {
		f.add(value)
		return
	}
	f.elements(value, func(child any) { f.bySchema(child, s.Items()) })
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		return
	}
	shape := shapeOf(keyAbove(f.at, 0), fields)
	f.fields(fields, func(key string, child any) {
		declared := s.Field(key)
		switch {
		case declared == nil && !s.isOpen(): // the server prunes it
		case holdsText(key) && declared.isOpen():
		case shape == resourcesShape && (key == "requests" || key == "limits"):
			f.resourceList(child, declared)
		case declared == nil:
			f.byShape(shape, key, child)
		default:
			f.bySchema(child, declared)
		}
	})
}

// resourceList finds the quantities among requests or limits. Some generators
// leave out the pattern, so here int-or-string is enough.
func (f *finder) resourceList(value any, s Schema) {
	f.fields(value, func(name string, amount any) {
		declared := s.Field(name)
		open := declared == nil && s.isOpen() || declared["x-kubernetes-int-or-string"] == true
		if declared.isQuantity() || open && isResourceName(name) && !isPlaceholder(amount) {
			f.add(amount)
		}
	})
}
