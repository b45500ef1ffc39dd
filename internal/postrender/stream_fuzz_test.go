package postrender_test

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/postrender"
)

// A stream is refused with a line, or else holds the same objects with the profile
// applied to each. One that needs no change keeps its bytes.
func FuzzStream(f *testing.F) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a # 1\n    resources: &r {limits: {cpu: 1}}\n  - {name: b, resources: *r}\n"
	f.Add(pod + "--- # 2\r\n" + others)
	f.Add(`{"apiVersion":"v1","kind":"PodList","items":[{"spec":{"containers":[{"name":"a","resources":{"limits":{"cpu":1}}}]}}]} {}`)
	f.Add("\ufeff---\n" + pod + "...\n---\n" + pod)
	r, err := load(noLimit)
	if err != nil {
		f.Fatal(err)
	}
	namesLine := regexp.MustCompile(`line [1-9]`)
	f.Fuzz(func(t *testing.T, text string) {
		out, _, err := r.Stream([]byte(text), postrender.Options{})
		if err != nil {
			if !namesLine.MatchString(err.Error()) {
				t.Errorf("the error names no line: %v", err)
			}
			return
		}
		before, err := manifest.ReadRendered("-", []byte(text))
		if err != nil {
			return
		}
		after, err := manifest.ReadRendered("-", out)
		if err != nil || len(after) != len(before) {
			t.Fatalf("%q became %q: %v", text, out, err)
		}
		changed := false
		for i, o := range before {
			want, err := r.Object(o, "")
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want.Object, after[i].Object); diff != "" {
				t.Errorf("%q became %q:\n%s", text, out, diff)
			}
			changed = changed || want != o
		}
		if !changed && string(out) != text {
			t.Errorf("%q became %q", text, out)
		}
	})
}
