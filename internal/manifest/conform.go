package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Fault is a field that does not fit its Go type.
type Fault struct {
	// Path uses positions for list elements.
	Path  fieldpath.Path
	Value any
	// Unknown marks a field that the type does not have.
	Unknown bool
	// Problem completes a sentence about the field: "is text where a list is
	// needed". It quotes no value but a quantity's.
	Problem string
	// Needed is set for a value of the wrong type.
	Needed result.Type
}

// String names the field and its problem.
func (f Fault) String() string { return f.Path.String() + " " + f.Problem }

// Violation restates the fault, without its place.
func (f Fault) Violation() result.Violation {
	if f.Needed != "" {
		return result.Mistyped(result.TypeOf(f.Value), f.Needed)
	}
	return result.Violation{Reason: result.Invalid, Detail: f.Problem}
}

// Conform lists every field of content that does not fit the Go type of like,
// where a decoder stops at the first. It also returns content without those
// fields, so that checking can go on.
func Conform(content map[string]any, like any) (map[string]any, []Fault) {
	var c conformer
	c.visit(content, reflect.TypeOf(like))
	if len(c.faults) > 0 {
		content, _ = without(content, c.faults, 0).(map[string]any)
	}
	return content, c.faults
}

// without copies a map or list, which lies at the given depth, less the faults
// below it.
func without(node any, faults []Fault, depth int) any {
	below := map[fieldpath.Step][]Fault{}
	for _, fault := range faults {
		below[fault.Path[depth]] = append(below[fault.Path[depth]], fault)
	}
	sound := func(step fieldpath.Step, child any) (any, bool) {
		switch within := below[step]; {
		case len(within) == 0:
			return child, true
		case len(within[0].Path) == depth+1:
			return nil, false
		default:
			return without(child, within, depth+1), true
		}
	}
	if list, isList := node.([]any); isList {
		out := []any{}
		for i, element := range list {
			if element, ok := sound(fieldpath.Step{Kind: fieldpath.ByIndex, Index: i}, element); ok {
				out = append(out, element)
			}
		}
		return out
	}
	fields, _ := node.(map[string]any)
	out := map[string]any{}
	for key, value := range fields {
		if value, ok := sound(fieldpath.Step{Key: key}, value); ok {
			out[key] = value
		}
	}
	return out
}

type conformer struct {
	at     fieldpath.Path
	faults []Fault
}

func (c *conformer) fault(value any, problem string) {
	c.faults = append(c.faults, Fault{Path: slices.Clone(c.at), Value: value, Problem: problem})
}

func (c *conformer) need(fits bool, value any, needed result.Type) bool {
	if !fits {
		c.faults = append(c.faults, Fault{Path: slices.Clone(c.at), Value: value, Problem: result.Mistyped(result.TypeOf(value), needed).Detail, Needed: needed})
	}
	return fits
}

func (c *conformer) descend(step fieldpath.Step, value any, t reflect.Type) {
	c.at = append(c.at, step)
	if t == nil {
		c.faults = append(c.faults, Fault{Path: slices.Clone(c.at), Value: value, Unknown: true, Problem: "is not a known field"})
	} else {
		c.visit(value, t)
	}
	c.at = c.at[:len(c.at)-1]
}

func (c *conformer) visit(value any, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil || c.visitSelfDecoding(value, t) {
		return
	}
	_, isText := value.(string)
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		fields, ok := value.(map[string]any)
		if !c.need(ok, value, result.TypeObject) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			c.descend(fieldpath.Step{Key: key}, fields[key], typeAt(t, key))
		}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			c.need(isText, value, result.TypeString)
		} else if list, ok := value.([]any); c.need(ok, value, result.TypeArray) {
			for i, element := range list {
				c.descend(fieldpath.Step{Kind: fieldpath.ByIndex, Index: i}, element, t.Elem())
			}
		}
	case reflect.String:
		c.need(isText, value, result.TypeString)
	case reflect.Bool:
		_, ok := value.(bool)
		c.need(ok, value, result.TypeBoolean)
	case reflect.Int, reflect.Int32, reflect.Int64:
		if n, ok := whole(value); c.need(ok, value, result.TypeInteger) && t.OverflowInt(n) {
			c.fault(value, fmt.Sprintf("is too large for %d bits", t.Bits()))
		}
	default:
	}
}

// visitSelfDecoding handles the types that have a JSON decoder of their own.
func (c *conformer) visitSelfDecoding(value any, t reflect.Type) bool {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return false
	}
	switch t {
	case reflect.TypeFor[resource.Quantity]():
		if kind := result.TypeOf(value); c.need(kind == result.TypeString || kind == result.TypeNumber, value, result.TypeQuantity) {
			if _, err := quantity.Parse(value); err != nil {
				c.fault(value, "is invalid: "+err.Error())
			}
		}
	default:
		data, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(data, reflect.New(t).Interface())
		}
		what := result.Type(strings.ToLower(t.Name()))
		if t == reflect.TypeFor[intstr.IntOrString]() {
			what = result.TypeIntOrString
		}
		c.need(err == nil, value, what)
	}
	return true
}

func whole(value any) (int64, bool) {
	switch n := value.(type) {
	case int64:
		return n, true
	case int:
		return int64(n), true
	case float64:
		return int64(n), n == math.Trunc(n) && math.Abs(n) < math.MaxInt64
	}
	return 0, false
}

// Describe names the kind of a decoded value in a user's words.
func Describe(value any) string { return result.TypeOf(value).Words() }

var fieldTypes sync.Map // reflect.Type to map[string]reflect.Type

// typeAt is the type under a JSON key, or nil when a struct has no such field.
func typeAt(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	return FieldTypes(t)[key]
}

// FieldTypes gives the types of a struct's fields by their JSON keys. The map is
// shared, and must not be changed.
func FieldTypes(t reflect.Type) map[string]reflect.Type {
	cached, ok := fieldTypes.Load(t)
	if !ok {
		cached, _ = fieldTypes.LoadOrStore(t, jsonFields(t))
	}
	fields, _ := cached.(map[string]reflect.Type)
	return fields
}

func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			maps.Copy(fields, jsonFields(field.Type))
		case name == "" && field.IsExported():
			fields[field.Name] = field.Type
		case name != "-" && field.IsExported():
			fields[name] = field.Type
		}
	}
	return fields
}
