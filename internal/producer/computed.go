package producer

import (
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/clickhouse"
	"podtailor.dev/podtailor/internal/producer/expr"
)

// computed holds, by producer, the variables that Go works out because a
// document would need a programming language for them.
var computed = map[string]map[string]func(*evaluation) (any, error){
	"clickhouse": {"hostGroups": func(ev *evaluation) (any, error) {
		return clickhouse.Groups(ev.owner.With(fieldpath.Path{}, ev.object), ev.catalogue.set.OfKind(clickhouse.Group, clickhouse.TemplateKind))
	}},
}

func (ev *evaluation) bindComputed() {
	for name, compute := range computed[ev.name] {
		value, err := compute(ev)
		if err != nil {
			ev.scope.Fail(err)
		}
		ev.scope = ev.scope.With(name, expr.WithoutNulls(value))
	}
}
