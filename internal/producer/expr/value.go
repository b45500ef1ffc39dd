package expr

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"podtailor.dev/podtailor/internal/quantity"
)

// plain turns a CEL value into decoded JSON, and takes its size from left.
func plain(value ref.Val, left *int) (any, error) {
	if *left--; *left < 0 {
		return nil, errBudget
	}
	switch v := value.(type) {
	case types.Null:
		return nil, nil
	case types.String:
		*left -= len(v) / 10
		return string(v), nil
	case types.Bool, types.Int, types.Double:
		return v.Value(), nil
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return plain(v.GetValue(), left)
	case traits.Mapper:
		out := map[string]any{}
		for keys := v.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			element, err := plain(v.Get(key), left)
			if err != nil {
				return nil, err
			}
			out[fmt.Sprint(key.Value())] = element
		}
		return out, nil
	case traits.Lister:
		out := []any{}
		for elements := v.Iterator(); elements.HasNext() == types.True; {
			element, err := plain(elements.Next(), left)
			if err != nil {
				return nil, err
			}
			out = append(out, element)
		}
		return out, nil
	}
	return nil, fmt.Errorf("a value of type %s cannot be written as JSON", value.Type().TypeName())
}

// WithoutNulls returns a copy without the keys that hold null, which the API
// server drops from a custom resource.
func WithoutNulls(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, element := range v {
			if element != nil {
				out[key] = WithoutNulls(element)
			}
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, element := range v {
			out[i] = WithoutNulls(element)
		}
		return out
	}
	return value
}

// Merge lays over on base, changing neither. Maps merge by key, and lists of
// mounts, ports and named things by element. Anything else is replaced.
func Merge(base, over any) any {
	switch o := over.(type) {
	case nil:
		return base
	case map[string]any:
		if b, ok := base.(map[string]any); ok {
			out := make(map[string]any, len(b)+len(o))
			maps.Copy(out, b)
			for key, value := range o {
				out[key] = Merge(b[key], value)
			}
			return out
		}
	case []any:
		if b, ok := base.([]any); ok && len(b) > 0 && identity(b[0]) != "" {
			return mergeElements(b, o)
		}
	}
	return over
}

func mergeElements(base, over []any) []any {
	out, positions := slices.Clone(base), map[string]int{}
	for i, element := range base {
		positions[identity(element)] = i
	}
	delete(positions, "")
	for _, element := range over {
		if i, ok := positions[identity(element)]; ok {
			out[i] = Merge(out[i], element)
		} else {
			out = append(out, element)
		}
	}
	return out
}

func identity(element any) string {
	fields, _ := element.(map[string]any)
	for _, key := range []string{"mountPath", "containerPort", "name"} {
		if value, ok := fields[key]; ok {
			return quantity.Text(value)
		}
	}
	return ""
}
