package mention

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Under collects the values that any of the keys has in a policy, at any depth
// and in no fixed order.
func Under(node any, keys ...string) []any {
	var found []any
	fieldpath.EachMap(node, func(fields map[string]any) {
		for key, value := range fields {
			if value != nil && slices.Contains(keys, key) {
				found = append(found, value)
			}
		}
	})
	return found
}
