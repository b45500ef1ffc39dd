// Package quantity knows where Kubernetes quantities are and how to spell them.
package quantity

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// MaxLength is the longest spelling of a quantity, and an exponent may have two
// digits. Arithmetic on 1e999999999 would take minutes.
const MaxLength = 64

var (
	hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9]\d{2,}$`)
	byteUnit     = regexp.MustCompile(`^(\d+\.?\d*|\.\d+) ?(?i:([kmgtp])(i?)b?)$`)
)

// Text is a decoded YAML or JSON scalar as the API server receives it.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value) // decoded scalars always encode
	return string(data)
}

// Parse reads a decoded scalar, text or number, as the API server does.
func Parse(value any) (resource.Quantity, error) {
	text := strings.TrimSpace(Text(value))
	if len(text) > MaxLength {
		return resource.Quantity{}, fmt.Errorf("a quantity may have at most %d characters", MaxLength)
	}
	if hugeExponent.MatchString(text) {
		return resource.Quantity{}, fmt.Errorf("%q has an exponent past the limit of 99", text)
	}
	q, err := resource.ParseQuantity(text)
	if err != nil {
		return q, fmt.Errorf("%q is not a quantity%s", text, suggestion(text))
	}
	return q, nil
}

func suggestion(text string) string {
	m := byteUnit.FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	prefix := strings.ToUpper(m[2])
	binary := m[1] + prefix + "i"
	if m[3] != "" {
		return " (did you mean " + binary + "?)"
	}
	return " (did you mean " + m[1] + strings.Replace(prefix, "K", "k", 1) + " or " + binary + "?)"
}
