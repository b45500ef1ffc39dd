package producer

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/clickhouse"
	"podtailor.dev/podtailor/internal/producer/expr"
)

// computed holds, by producer, the variables that Go works out because a
// document would need a programming language for them.
var computed = map[string]map[string]func(*run) (any, error){
	"clickhouse": {"hostGroups": func(r *run) (any, error) {
		return clickhouse.Groups(r.owner.With(fieldpath.Path{}, r.object), r.catalogue.set.OfKind(clickhouse.Group, clickhouse.TemplateKind))
	}},
}

func (r *run) bindComputed() {
	for name, compute := range computed[r.name] {
		value, err := compute(r)
		if err != nil {
			r.scope.Fail(err)
		}
		r.scope = r.scope.With(name, expr.WithoutNulls(value))
	}
}
