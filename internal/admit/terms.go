package admit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// Terms are the words, numbers and strings in a part of a policy, or in its
// message. They suggest what to try, and prove nothing. The zero value has none.
type Terms struct {
	// text has all keys and values, and lower the same in lower case.
	text, lower string
	strings     []string
}

// TermsIn reads decoded parts of a policy, or a violation's Detail.
func TermsIn(parts ...any) Terms {
	var t Terms
	var text strings.Builder
	var visit func(node any)
	visit = func(node any) {
		switch node := node.(type) {
		case nil:
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(node)) {
				visit(key)
				visit(node[key])
			}
		case []any:
			for _, element := range node {
				visit(element)
			}
		default:
			fmt.Fprintln(&text, node)
			if s, ok := node.(string); ok {
				t.strings = append(t.strings, s)
			}
		}
	}
	visit(parts)
	t.text = text.String()
	t.lower = strings.ToLower(t.text)
	return t
}

// Names reports whether a word occurs, in any case, alone or within another.
func (t Terms) Names(word string) bool { return strings.Contains(t.lower, strings.ToLower(word)) }

var (
	token   = regexp.MustCompile(`[\w./\[\]-]*\w\]?`)
	number  = regexp.MustCompile(`^\d+(\.\d+)?(m|[kMGT]|[KMGT]i)?$`)
	literal = regexp.MustCompile(`"([^"\s]+)"|'([^'\s]+)'`)
)

// Quantities lists the numbers above zero, each once, in the order of appearance.
// Code is full of plain numbers, which needsUnit leaves out.
func (t Terms) Quantities(needsUnit bool) []resource.Quantity {
	var found []resource.Quantity
	for _, word := range token.FindAllString(t.text, -1) {
		for part := range strings.SplitSeq(word, "-") { // Kyverno writes a range as 100m-2
			if !number.MatchString(part) || needsUnit && part[len(part)-1] <= '9' {
				continue
			}
			if q, err := quantity.Parse(part); err == nil && q.Sign() > 0 && !slices.ContainsFunc(found, q.Equal) {
				found = append(found, q)
			}
		}
	}
	return found
}

// Strings lists each key and value that is one word, the alternatives of a pattern
// such as "a/* | b/*", and the one-word literals in code. Registries and the keys of
// labels are among them.
func (t Terms) Strings() []string {
	var found []string
	for _, s := range t.strings {
		for part := range strings.SplitSeq(s, "|") {
			if words := strings.Fields(part); len(words) == 1 {
				found = append(found, words[0])
			}
		}
		for _, m := range literal.FindAllStringSubmatch(s, -1) {
			found = append(found, m[1]+m[2])
		}
	}
	return result.Distinct(found)
}
