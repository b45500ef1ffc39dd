package expr_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"podtailor.dev/podtailor/internal/producer/expr"
)

// Any template gives a value or an error. Any text comes through whole when it is
// escaped, quoted in an expression, or read from an object.
func FuzzTemplate(f *testing.F) {
	for _, text := range []string{`a-${o.text}`, `$${x} $(POD)`, `${{'}': '"'}}`, `${quantity(milli('1.5') / 2)}`, `${fromYAML('a: [1]').value().a}`,
		`${'0.10.0'.atLeast('0.9')}`, `${merge([{'name': 'a'}], [{'name': 'b'}])}`, `${pick({'a': 1}, ['a'])}`, `${binaryQuantity(1)}`, "${"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		env, err := expr.NewEnv([]string{"o"}, nil, &expr.Checked{})
		if err != nil {
			t.Fatal(err)
		}
		render := func(template string) (string, error) {
			scope := env.Scope(map[string]any{"o": map[string]any{"text": text}})
			return scope.Text(template), scope.Finish()
		}
		if _, err := render(text); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Errorf("%q: %v", text, err)
		}
		if !utf8.ValidString(text) || len(text) > 1000 {
			return
		}
		for _, template := range []string{strings.ReplaceAll(text, "${", "$${"), "${" + strconv.Quote(text) + "}", "${o.text}"} {
			if got, err := render(template); got != text || err != nil {
				t.Errorf("%q gives %q, %v", template, got, err)
			}
		}
	})
}
