package result

// Distinct returns each of the values once, in the order of first appearance.
// It is never nil, so that JSON gives a list.
func Distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	out := []T{}
	for _, value := range values {
		if !seen[value] {
			seen[value] = true
			out = append(out, value)
		}
	}
	return out
}
