package argocd

import (
	"strings"
	"testing"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Any parameter is taken or refused, and plain text reaches the chart as it is.
func FuzzParameter(f *testing.F) {
	f.Add("a.b[0].c", "x,y=z")
	f.Add(`annotations.a\.io/b`, `[{"key": "a"}]`)
	f.Add("tolerations", "{key: a, effect: b}")
	f.Add("a[1][2]", "- key: a\n")
	f.Fuzz(func(t *testing.T, name, value string) {
		var values helm.Values
		place := helm.ValueSource{Flag: "parameter"}
		for _, parse := range []helm.Parser{strvals.ParseInto, strvals.ParseIntoString} {
			if err := values.Set(parse, name+"="+escape(value), place); err != nil && !strings.HasPrefix(err.Error(), "failed parsing parameter data for ") {
				t.Errorf("the error names no parameter: %v", err)
			}
		}
		if strings.HasPrefix(value, "{") || strings.Contains(value, `\`) || !utf8.ValidString(value) {
			return
		}
		if err := values.Set(strvals.ParseIntoString, "text="+escape(value), place); err != nil || values.Merged()["text"] != value {
			t.Errorf("%q arrives as %q, %v", value, values.Merged()["text"], err)
		}
	})
}

// A parameter that fix writes gives just the value that was meant, at its key.
func FuzzWrittenParameter(f *testing.F) {
	f.Add("example.com/a", "100m", false)
	f.Add("a[0],b=", "1", true)
	f.Fuzz(func(t *testing.T, key, value string, forceString bool) {
		edit := yamledit.Edit{Path: fieldpath.Keys("top", key), Value: value}
		name, named := parameterName(edit.Path)
		text, fits := parameterText(edit, forceString)
		if !named || !fits || !utf8.ValidString(key) || !utf8.ValidString(value) {
			return
		}
		parse := strvals.ParseInto
		if forceString {
			parse = strvals.ParseIntoString
		}
		var values helm.Values
		err := values.Set(parse, name+"="+escape(text), helm.ValueSource{})
		if got, _ := edit.Path.Get(values.Merged()); err != nil || got != value {
			t.Errorf("%q=%q gives %v, %v", name, text, values.Merged(), err)
		}
	})
}
