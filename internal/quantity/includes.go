package quantity

import "slices"

// Includes reports whether a decoded value has all that is wanted. A list or a map
// may have more, in any order, and quantities are compared by value. A wanted null
// asks for the field to be absent.
func Includes(got, want any) bool {
	switch want := want.(type) {
	case nil:
		return got == nil
	case []any:
		list, _ := got.([]any)
		return !slices.ContainsFunc(want, func(w any) bool {
			return !slices.ContainsFunc(list, func(g any) bool { return Includes(g, w) })
		})
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, w := range want {
			if !Includes(fields[key], w) {
				return false
			}
		}
		return true
	}
	a, errA := Parse(got)
	b, errB := Parse(want)
	return errA == nil && errB == nil && a.Equal(b) || got != nil && Text(got) == Text(want)
}
