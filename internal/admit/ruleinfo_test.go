package admit

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/request"
)

func TestMayRead(t *testing.T) {
	env, label := fieldpath.Keys("spec", "containers").Named("a").Key("env"), fieldpath.Keys("metadata", "labels", "env")
	elsewhere := func(request.Namespace) bool { return false }
	for want, rule := range map[[2]bool]RuleInfo{
		{true, false}:  {Reads: FieldsIn("c.env[_].name")},
		{false, true}:  {Reads: FieldsUnder(map[string]any{"match": "env", "selector": map[string]any{"matchLabels": nil}}, "selector")},
		{true, true}:   {ReadsUnnamed: true},
		{false, false}: {Reads: sets.New("env", "labels"), ActsIn: elsewhere},
	} {
		namespace := request.UnknownNamespace("shop")
		if got := [2]bool{Rules{rule}.MayRead(namespace, env), Rules{rule}.MayRead(namespace, label)}; got != want {
			t.Errorf("%+v: got %v, want %v", rule, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	terms := TermsIn(map[string]any{"maxCpu": "100m-2", "image": "a.io/* | b.io/*", "code": `count(x) > 3 && x.startsWith("c.io/v1")`, "size": int64(4)})
	var numbers []string
	for _, q := range append(terms.Quantities(false), terms.Quantities(true)...) {
		numbers = append(numbers, q.String())
	}
	got := fmt.Sprint(terms.Names("cpu"), terms.Names("memory"), numbers, terms.Strings())
	if want := "true false [3 100m 2 4 100m] [code c.io/v1 image a.io/* b.io/* maxCpu 100m-2 size]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
