package fieldpath

import (
	"maps"
	"slices"
)

// Walk visits value, which is at the given path, and every value below it:
// parents first, in a stable order, and list elements by position.
func Walk(at Path, value any, visit func(Path, any)) {
	visit(at, value)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			Walk(at.Key(key), value[key], visit)
		}
	case []any:
		for i, element := range value {
			Walk(at.Index(i), element, visit)
		}
	}
}

// EachMap visits every map at or below value, parents first, in no fixed order.
// visit may delete from the map that it is given.
func EachMap(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, child := range value {
			EachMap(child, visit)
		}
	case []any:
		for _, child := range value {
			EachMap(child, visit)
		}
	}
}

// Under collects the values that any of the keys has, at any depth and in no
// fixed order.
func Under(node any, keys ...string) []any {
	var found []any
	EachMap(node, func(fields map[string]any) {
		for key, value := range fields {
			if value != nil && slices.Contains(keys, key) {
				found = append(found, value)
			}
		}
	})
	return found
}

// WithoutNulls returns a copy of decoded JSON without the keys that hold null.
func WithoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, child := range value {
			if child != nil {
				out[key] = WithoutNulls(child)
			}
		}
		return out
	case []any:
		out := make([]any, len(value))
		for i, element := range value {
			out[i] = WithoutNulls(element)
		}
		return out
	}
	return value
}
