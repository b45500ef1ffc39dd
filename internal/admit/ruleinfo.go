package admit

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// RuleInfo is what an engine can say of one of its rules without running it. A
// rule cannot read or write a field without naming it, so the sets err on the
// large side.
type RuleInfo struct {
	Stage  result.Stage
	Name   string
	Origin result.Origin
	// Reads and Writes hold the names of fields of a pod's spec or of a container,
	// and "labels" and "annotations".
	Reads, Writes sets.Set[string]
	// FillsIn marks a rule that sets what is missing of its Writes on every pod, to
	// values that podtailor does not know.
	FillsIn bool
	// ReadsUnnamed marks a rule that walks the whole object, takes names from its
	// parameters, or leaves the reading to a library.
	ReadsUnnamed bool
	// Own is the rule with its parameters, Shared the code that it has in common with
	// others, as a constraint has its template, and Match the objects it applies to.
	Own, Shared, Match Terms
	// ActsIn is nil for a rule that may act in any namespace.
	ActsIn func(request.Namespace) bool
}

// FieldsUnder lists the fields of a pod that a policy names below any of the keys.
// The rest of a policy says "resources" of what it matches.
func FieldsUnder(policy any, keys ...string) sets.Set[string] {
	return FieldsIn(fmt.Sprint(fieldpath.Under(policy, keys...)))
}

// WrittenUnder is FieldsUnder for a mutation. One that names no field computes its
// whole patch, and may write any.
func WrittenUnder(policy any, keys ...string) sets.Set[string] {
	if fields := FieldsUnder(policy, keys...); len(fields) > 0 {
		return fields
	}
	return podFields().Clone()
}

// Rules describes the rules of a chain.
type Rules []RuleInfo

func rulesOf(engines []Engine) Rules {
	var all Rules
	for _, e := range engines {
		if e.Rules != nil {
			all = append(all, e.Rules()...)
		}
	}
	return all
}

// Behind returns the rule that a finding comes from, or the zero one. Its stage and
// rule are enough, and its origin tells rules of one name apart.
func (rs Rules) Behind(f result.Finding) RuleInfo {
	var found RuleInfo
	for i := range rs {
		if r := &rs[i]; r.Stage == f.Stage && r.Name == f.Rule && (found.Stage == "" || r.Origin == f.Origin) {
			found = *r
		}
	}
	return found
}

// MayRead reports whether any rule could read a path of a pod in the namespace.
func (rs Rules) MayRead(namespace request.Namespace, path fieldpath.Path) bool {
	i := slices.IndexFunc(path, func(s fieldpath.Step) bool { return s.Kind == fieldpath.ByKey && podFields().Has(s.Key) })
	return slices.ContainsFunc(rs, func(r RuleInfo) bool {
		return (r.ActsIn == nil || r.ActsIn(namespace)) && (i < 0 || r.ReadsUnnamed || r.Reads.Has(path[i].Key))
	})
}

// Name reports whether any rule has a word in it, such as a kind.
func (rs Rules) Name(word string) bool {
	return slices.ContainsFunc(rs, func(r RuleInfo) bool { return r.Own.Names(word) || r.Shared.Names(word) || r.Match.Names(word) })
}
