package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
)

// amount is a quantity, which prints as it was written.
type amount struct {
	written  any
	quantity resource.Quantity
}

// MarshalJSON implements json.Marshaler.
func (a amount) MarshalJSON() ([]byte, error) { return json.Marshal(a.written) }

// secret is a value that is compared and never shown.
type secret struct{ value string }

const hidden = "(hidden)"

func hide(value any) secret {
	// Base64 may be wrapped over lines.
	return secret{strings.NewReplacer("\r", "", "\n", "").Replace(quantity.Text(value))}
}

// MarshalJSON implements json.Marshaler.
func (secret) MarshalJSON() ([]byte, error) { return json.Marshal(hidden) }

// keyed is a list whose elements are told apart by a key, not by position.
type keyed struct {
	items []any
	keys  []string
	// ordered is set when the order matters all the same.
	ordered bool
}

// MarshalJSON implements json.Marshaler.
func (k keyed) MarshalJSON() ([]byte, error) { return json.Marshal(k.items) }

// set is a list whose order does not matter, and whose elements have no key.
type set []any

// fingerprint is the same for values that mean the same. It is never shown.
func fingerprint(value any) string {
	var parts []string
	ordered := true
	switch value := value.(type) {
	case amount:
		return "q" + resource.NewDecimalQuantity(*value.quantity.AsDec(), resource.DecimalExponent).String()
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, fmt.Sprintf("%q:%s", key, fingerprint(value[key])))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case keyed:
		parts, ordered = fingerprints(value.items), value.ordered
	case set:
		parts, ordered = fingerprints(value), false
	case []any:
		parts = fingerprints(value)
	default:
		return fmt.Sprintf("%#v", value)
	}
	if !ordered {
		slices.Sort(parts)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func fingerprints(list []any) []string {
	out := make([]string, len(list))
	for i, element := range list {
		out[i] = fingerprint(element)
	}
	return out
}

// elements returns the elements of any kind of list.
func elements(value any) ([]any, bool) {
	switch value := value.(type) {
	case keyed:
		return value.items, true
	case set:
		return value, true
	case []any:
		return value, true
	}
	return nil, false
}
