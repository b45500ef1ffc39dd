package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
)

func TestPart(t *testing.T) {
	long := strings.Replace(head, "name: a", "name: long", 1) + "#" + strings.Repeat("-", 20<<10)
	for name, c := range map[string]struct{ before, want string }{
		"alone":                   {"", "[a:2 b:]"},
		"values changed for it":   {`{{ $_ := set .Values "n" 3 }}`, "[a:3 b: long:]"},
		"values changed for none": {`{{ $_ := set .Values "other" 3 }}`, "[a:2 b:]"},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := release(t, map[string]string{
				"templates/a.yaml": head + `data: {v: "{{ index .Values "n" }}", sum: {{ include (print $.Template.BasePath "/b.yaml") . | sha1sum }}}`,
				"templates/b.yaml": strings.Replace(head, "name: a", "name: b", 1),
				"templates/z.yaml": c.before + long,
			}, `"n": 1`)
			if err != nil {
				t.Fatal(err)
			}
			objects, err := r.Part(t.Context(), r.Objects[:1]).Probe(t.Context(), map[string]any{"n": 2})
			var got []string
			for _, object := range objects {
				value, _ := fieldpath.Keys("data", "v").Get(object.Object)
				text, _ := value.(string)
				got = append(got, object.GetName()+":"+text)
			}
			if fmt.Sprint(got) != c.want || err != nil {
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}
