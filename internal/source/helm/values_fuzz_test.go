package helm_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/source/helm"
)

// A file and an assignment give the values that Helm's own parsers give, and an
// error names which of the two is at fault.
func FuzzValues(f *testing.F) {
	f.Add("a: {b: [1, 2]}\n", "a.b[1]=x,c=null")
	f.Add("a: &a {b: 1}\nc: {<<: *a}\n---\nd: 1e3\n", `a\.b={x,y}`)
	f.Add("tolerations: []\n", `tolerations=[{"key": "a", "effect": "b"}]`)
	f.Add("a: {b: 1}\n", "a..b[1]=x")
	f.Fuzz(func(t *testing.T, file, assignment string) {
		for _, parse := range []helm.Parser{strvals.ParseInto, strvals.ParseIntoString, strvals.ParseLiteralInto, helm.SetJSON} {
			var values helm.Values
			if err := values.MergeFile("v.yaml", []byte(file)); err != nil {
				if !strings.HasPrefix(err.Error(), `read values "v.yaml": `) {
					t.Errorf("the error names no file: %v", err)
				}
				return
			}
			if !utf8.ValidString(file) || strings.HasPrefix(file, "\ufeff") {
				return
			}
			want, err := loader.LoadValues(strings.NewReader(file))
			if err != nil || !reflect.DeepEqual(want, values.Merged()) {
				t.Fatalf("%q gives %v, and in Helm %v, %v", file, values.Merged(), want, err)
			}
			err = values.Set(parse, assignment, helm.ValueSource{Flag: "--set"})
			if err != nil && !strings.HasPrefix(err.Error(), "failed parsing --set data for ") {
				t.Errorf("the error names no flag: %v", err)
			}
			if parse(assignment, want) == nil && (err != nil || !reflect.DeepEqual(want, values.Merged())) {
				t.Errorf("%q on %q gives %v, %v, and in Helm %v", assignment, file, values.Merged(), err, want)
			}
		}
	})
}
