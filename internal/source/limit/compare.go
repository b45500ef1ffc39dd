package limit

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"text/template"
)

// builtInEq reaches the template package's eq, which it does not export.
var builtInEq = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("eq").Parse("{{eq .A .B}}"))
})

// eq stands before the built-in, whose error writes out two maps or lists that it
// cannot compare.
func (r *run) eq(first any, others ...any) (bool, error) {
	if len(others) == 0 {
		return false, errors.New("missing argument for comparison")
	}
	for _, other := range others {
		if equal, err := r.equal(first, other); equal || err != nil {
			return equal, err
		}
	}
	return false, nil
}

func (r *run) ne(a, b any) (bool, error) {
	equal, err := r.equal(a, b)
	return !equal, err
}

func (r *run) equal(a, b any) (bool, error) {
	switch a.(type) {
	case string, bool, int, int64, float64:
		if reflect.TypeOf(a) == reflect.TypeOf(b) {
			return a == b, nil
		}
	default:
		if a != nil && b != nil && r.weigh([]reflect.Value{reflect.ValueOf(a), reflect.ValueOf(b)}) != nil {
			return false, r.err()
		}
	}
	var out strings.Builder
	err := builtInEq().Execute(&out, struct{ A, B any }{a, b})
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return out.String() == "true", err
}
