package producer

import "podtailor.dev/podtailor/internal/producer/expr"

// computed are the variables that Go computes, by producer, where a document
// would need a programming language.
var computed = map[string]map[string]func(*run) (any, error){}

func (r *run) bindComputed() {
	for name, compute := range computed[r.name] {
		value, err := compute(r)
		if err != nil {
			r.scope.Fail(err)
		}
		r.scope = r.scope.With(name, value)
	}
}

var _ = expr.If
