package argocd

import (
	"strings"
	"testing"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/source/helm"
)

// Any parameter is taken or refused, and plain text reaches the chart as it is.
func FuzzParameter(f *testing.F) {
	f.Add("a.b[0].c", "x,y=z")
	f.Add(`annotations.a\.io/b`, `[{"key": "a"}]`)
	f.Add("tolerations", "{key: a, effect: b}")
	f.Add("a[1][2]", "- key: a\n")
	f.Fuzz(func(t *testing.T, name, value string) {
		var values helm.Values
		place := helm.Place{Flag: "parameter"}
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
