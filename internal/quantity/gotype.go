package quantity

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// byType finds the quantities of a value that decodes into t.
func (f *finder) byType(value any, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[resource.Quantity]():
		f.add(value)
	case t.Kind() == reflect.Slice:
		f.elements(value, func(child any) { f.byType(child, t.Elem()) })
	case t.Kind() == reflect.Map:
		f.fields(value, func(_ string, child any) { f.byType(child, t.Elem()) })
	case t.Kind() == reflect.Struct:
		f.fields(value, func(key string, child any) {
			if field, ok := Field(t, key); ok {
				f.byType(child, field.Type)
			}
		})
	}
}

// Field returns the field of struct type t that a JSON key decodes into,
// looking through inlined structs.
func Field(t reflect.Type, key string) (reflect.StructField, bool) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name == key {
			return field, true
		}
		if name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			if inner, ok := Field(field.Type, key); ok {
				return inner, true
			}
		}
	}
	return reflect.StructField{}, false
}
