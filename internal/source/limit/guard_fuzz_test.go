package limit

import (
	"testing"
	"text/template/parse"
)

func FuzzGuard(f *testing.F) {
	f.Add(`{{define "a" -}} {{/* }} */}}{{range $i := .a.b}}{{tpl (print "}}" ')') . | f -}}{{else}}{{block "b" tpl $.a.b 1}}{{(.a).b|}}{{end}}{{end}}{{end}}`)
	parses := func(text string) error {
		tree := parse.New("t")
		tree.Mode = parse.SkipFuncCheck
		_, err := tree.Parse(text, "", "", map[string]*parse.Tree{})
		return err
	}
	f.Fuzz(func(t *testing.T, text string) {
		if guarded := Guard(text); (parses(guarded) == nil) != (parses(text) == nil) {
			t.Errorf("%q is guarded as %q: %v", text, guarded, parses(guarded))
		}
	})
}
