package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/api/validation"

	"podtailor.dev/podtailor/internal/profile"
)

// functions are those of the templates. A path is below the pod's spec.
func functions() template.FuncMap {
	type side struct {
		Name  string
		Index int
	}
	type keys struct{ All, Under, Map string }
	type round struct{ Last, This int }
	return template.FuncMap{
		"literal":        literal,
		"lists":          lists,
		"parents":        parents,
		"get":            get,
		"pointer":        pointer,
		"termsPath":      func() string { return termsPath },
		"maxTerms":       func() int { return profile.MaxNodeTerms },
		"maxAnnotations": func() int { return validation.TotalAnnotationSizeLimitB },
		"keysOf":         func(all, under, name string) keys { return keys{all, under, name} },
		"rounds":         func() []round { return []round{{0, 1}, {1, 2}, {2, 3}} },
		"side":           func(name string, index int) side { return side{name, index} },
		"milli":          func(amount string) string { return "int(quantity(" + amount + ").asApproximateFloat() * 1000.0 + 0.5)" },
	}
}

func get(path string) string { return "object.spec.?" + strings.ReplaceAll(path, ".", ".?") }

func pointer(path string) string { return literal("/spec/" + strings.ReplaceAll(path, ".", "/")) }

// parents is the expression for the patches that make the missing maps above a path.
func parents(path string) string {
	keys := strings.Split(path, ".")
	var terms []string
	for i := 1; i < len(keys); i++ {
		parent := strings.Join(keys[:i], ".")
		terms = append(terms, fmt.Sprintf(`(%s.hasValue() ? [] : [JSONPatch{op: "add", path: %s, value: {}}])`, get(parent), pointer(parent)))
	}
	if len(terms) == 0 {
		return "[]"
	}
	return strings.Join(terms, " + ")
}

// literal spells decoded JSON in CEL, on one line. Kubernetes wants all elements
// of a list or map to have one type, so those that may differ are dyn.
func literal(value any) string {
	dyn := func(value any) string { return "dyn(" + literal(value) + ")" }
	switch value := value.(type) {
	case string:
		return strconv.QuoteToASCII(value)
	case []string:
		return listOf(value, strconv.QuoteToASCII)
	case []any:
		return listOf(value, dyn)
	case []map[string]string:
		return listOf(value, func(m map[string]string) string { return literal(m) })
	case map[string]string:
		return mapOf(value, strconv.QuoteToASCII)
	case map[string]any:
		return mapOf(value, dyn)
	}
	return fmt.Sprint(value)
}

func listOf[T any](values []T, spell func(T) string) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = spell(value)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func mapOf[T any](values map[string]T, spell func(T) string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, literal(key)+": "+spell(values[key]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// join puts an operator between terms. Long chains are halved, since CEL limits
// the depth of an expression.
func join(terms []string, operator string) string {
	if len(terms) <= 16 {
		return strings.Join(terms, operator)
	}
	half := len(terms) / 2
	return "(" + join(terms[:half], operator) + ")" + operator + "(" + join(terms[half:], operator) + ")"
}
