package quantity

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Spelling is how to write a quantity so that it survives being parsed and
// printed, which is what an operator does when it stores its own copy.
type Spelling struct {
	// Stable has exactly the same value.
	Stable string
	// Round is a stable spelling of a value at most 1% larger. It is empty
	// unless Stable is ugly: 1.1Gi is 1181116006400m, or roundly 1127Mi.
	Round string
	// Settled reports whether the quantity is already written as Stable.
	Settled bool
}

// Respell returns the stable spelling of a decoded scalar.
func Respell(value any) (Spelling, error) {
	q, err := Parse(value)
	if err != nil {
		return Spelling{}, err
	}
	s := Spelling{Stable: stable(q)}
	if _, err := Parse(s.Stable); err != nil {
		return Spelling{}, fmt.Errorf("%q is too large to be a quantity", Text(value))
	}
	s.Settled = s.Stable == strings.TrimSpace(Text(value))
	if !s.Settled && q.Format == resource.BinarySI && len(s.Stable) > len("1048576") {
		s.Round = roundUp(q)
	}
	if s.Round == s.Stable {
		s.Round = ""
	}
	return s, nil
}

// stable prints q until the text stops changing: 1.953125Ki prints as 2000,
// which prints as 2k.
func stable(q resource.Quantity) string {
	text := q.String()
	again, err := resource.ParseQuantity(text)
	if err != nil || again.Cmp(q) != 0 {
		// Past E there is no suffix, and apimachinery prints 1000E as 1.
		return resource.NewDecimalQuantity(*q.AsDec(), resource.DecimalExponent).String()
	}
	if again.String() == text {
		return text
	}
	return stable(again)
}

// roundUp uses the largest binary unit that leaves three digits.
func roundUp(q resource.Quantity) string {
	bytes := q.Value()
	// The Value of a large negative quantity may be positive.
	if q.Sign() < 0 || bytes < 100 {
		return ""
	}
	suffix, unit := "", int64(1)
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		if bytes/(unit<<10) < 100 {
			break
		}
		suffix, unit = larger, unit<<10
	}
	return stable(resource.MustParse(strconv.FormatInt((bytes-1)/unit+1, 10) + suffix))
}
