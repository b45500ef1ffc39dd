package expr_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"podtailor.dev/podtailor/internal/producer/expr"
)

func TestRender(t *testing.T) {
	env, err := expr.NewEnv([]string{"o"}, nil, &expr.Checked{})
	if err != nil {
		t.Fatal(err)
	}
	for template, want := range map[string]string{
		`${o.n}`:                              `2`,
		`a-${o.n}-${o.?none}`:                 `"a-2-"`,
		`$${o.n} $(POD)`:                      `"${o.n} $(POD)"`,
		`"${{'}': '\"'}}"`:                    `{"}":"\""}`,
		`${o.text}`:                           `"${o.n}"`,
		`{a: "${o.?none}", "k${o.n}": b}`:     `{"k2":"b"}`,
		`[a, "${[1, 2]}", {$if: "o.n > 2"}]`:  `["a",1,2]`,
		`${quantity(milli('1.5') / 2)}`:       `"750m"`,
		`${binaryQuantity(milli('1Gi') / 4)}`: `"256Mi"`,
		`"${fromYAML('a: [1]').value().a}"`:   `[1]`,
		`${fromJSON('{').orValue('bad')}`:     `"bad"`,
		`${'0.10.0'.atLeast('0.9')}`:          `true`,
		`"${merge([{'name': 'a', 'x': 1}], [{'name': 'b'}, {'name': 'a', 'y': 2}])}"`: `[{"name":"a","x":1,"y":2},{"name":"b"}]`,
		`${milli('1Ei')}`:        `the quantity is too large to count in thousandths`,
		`${pick(o.text, ['a'])}`: `found text where a map is needed`,
		`{$if: o.n}`:             `a condition must be true or false`,
	} {
		decoded, err := expr.Decode("yaml", template)
		if err != nil {
			t.Fatal(err)
		}
		scope := env.Scope(map[string]any{"o": map[string]any{"n": int64(2), "text": "${o.n}"}})
		got, _ := json.Marshal(scope.Render(decoded))
		if err := scope.Finish(); err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", template, got, want)
		}
	}
}

func TestDoublingVariablesMeetTheBudget(t *testing.T) {
	names, variables := []string{"v0"}, map[string]any{"v0": "0123456789"}
	for i := 1; i < 60; i++ {
		names = append(names, fmt.Sprint("v", i))
		variables[names[i]] = fmt.Sprintf("${v%d}${v%[1]d}", i-1)
	}
	env, err := expr.NewEnv(names, nil, &expr.Checked{})
	if err != nil {
		t.Fatal(err)
	}
	scope := env.Scope(nil).Define(variables)
	scope.Eval("v59")
	if got, want := fmt.Sprint(scope.Finish()), "the expressions cost more than the limit of 2000000 units"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
