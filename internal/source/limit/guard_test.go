package limit

import (
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"
)

func execute(text string) (string, int, error) {
	r := newRun()
	parsed, err := template.New("").Funcs(r.functions()).Funcs(template.FuncMap{"tpl": func(text string, _ any) string { return text }}).Parse(text)
	var out strings.Builder
	if err == nil {
		err = parsed.Execute(&out, []int{1, 2})
	}
	return out.String(), r.steps, err
}

func TestGuardKeepsOutput(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		" ", "\n", "a", "}}", "{{1}}", "{{- 1 -}}", "{{/* }} */}}", "{{- /* c */ -}}", "{{`{{ range . }}`}}",
		"{{.}}", "{{ 1 | }}", "{{ -1\n-}}", `{{ "\"}}" }}`, "{{ '\"' }}", "{{ $a := 1 }}", "{{ (print (1)) }}", "{{ and nil }}",
		`{{ tpl ")" . }}`, `{{ . | tpl (tpl ("a" | print) 1)}}`, `{{if tpl	"a"	1}}b{{else if 1}}{{2}}{{end}}`,
	}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		some := func() string { return strings.Join(pieces.Draw(t, "pieces"), "") }
		end := func() string { return rapid.SampledFrom([]string{"}}", " -}}"}).Draw(t, "end") }
		text := `{{define "d"` + end() + some() + "{{- end}}" + some() + "{{range ." + end() + some() + `{{- template "d"}}{{end}}` + some()
		want, _, errPlain := execute(text)
		got, steps, errGuarded := execute(Guard(text))
		if errPlain != nil || errGuarded != nil || got != want || steps < 2 {
			t.Fatalf("%q gives %q, %v; guarded, %q, %v in %d steps", text, want, errPlain, got, errGuarded, steps)
		}
	})
}
