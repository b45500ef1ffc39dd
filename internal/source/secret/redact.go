package secret

import (
	"reflect"
	"slices"
)

// Redact hides the secrets in every text that a pointer leads to, so that a new
// field of a report cannot be forgotten. Named string types are podtailor's own
// words, and stay. Slices and decoded values are copied before they change, since
// others may share them.
func (s Set) Redact(pointer any) {
	if !s.Empty() {
		s.redact(reflect.ValueOf(pointer).Elem())
	}
}

func (s Set) redact(v reflect.Value) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(s.Hide(v.String()))
	case v.Type() == reflect.TypeFor[any]():
		v.Set(reflect.ValueOf(s.decoded(v.Interface())))
	case v.Kind() == reflect.Pointer:
		s.redact(v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.redact(v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.redact(v.Index(i))
		}
	}
}

// decoded also hides a secret that is too short to be told in a sentence.
func (s Set) decoded(value any) any {
	switch value := value.(type) {
	case string:
		if _, whole := slices.BinarySearch(s.texts, value); whole {
			return Mask
		}
		return s.Hide(value)
	case []any:
		out := make([]any, len(value))
		for i, element := range value {
			out[i] = s.decoded(element)
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, child := range value {
			out[s.Hide(key)] = s.decoded(child)
		}
		return out
	}
	return value
}
