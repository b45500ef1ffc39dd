package manifest_test

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"podtailor.dev/podtailor/internal/manifest"
)

// A file is refused with a line, or else holds the objects that kubectl's reader finds.
// A byte order mark and Windows' line ends make no difference.
func FuzzAsKubectl(f *testing.F) {
	f.Add("# a\n---\n" + pod + "spec: &a {b: [1, 1.0, yes, ~]}\nstatus: {<<: *a}\n--- # b\n" + pod + "data: |\n  --- a\n")
	f.Add(`{"apiVersion":"v1","kind":"Pod"} {"apiVersion":"v1","kind":"Pod","a":1e3}`)
	namesLine := regexp.MustCompile(`^line [1-9]`)
	contents := func(text string) (all []map[string]any, lines []int, err error) {
		objects, err := manifest.Read("f.yaml", []byte(text))
		for _, o := range objects {
			all, lines = append(all, o.Object), append(lines, o.Origin.Line)
		}
		return all, lines, err
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, lines, err := contents(text)
		if err != nil && !namesLine.MatchString(err.Error()) {
			t.Errorf("the error names no line: %v", err)
		}
		// kubectl's reader flattens no list, and knows no lone CR.
		if err != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") || strings.Contains(text, "List") {
			return
		}
		saved, savedLines, err := contents("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))
		if diff := cmp.Diff(got, saved) + cmp.Diff(lines, savedLines); diff != "" || err != nil {
			t.Errorf("as Windows saves it: %v\n%s", err, diff)
		}
		var want []map[string]any
		for decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
			var raw json.RawMessage
			var content map[string]any
			if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return
			}
			if utiljson.Unmarshal(raw, &content) == nil && content != nil {
				want = append(want, content)
			}
		}
		// kubectl ends a file's last line for it, which shows in a block of text.
		if diff := cmp.Diff(want, got); diff != "" && strings.HasSuffix(text, "\n") || len(want) != len(got) {
			t.Errorf("%q (-kubectl +ours):\n%s", text, diff)
		}
	})
}
