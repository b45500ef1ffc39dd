package fieldpath_test

import (
	"slices"
	"testing"

	"podtailor.dev/podtailor/internal/fieldpath"
)

func FuzzSpelling(f *testing.F) {
	for _, text := range []string{`spec.containers[app].resources`, `a[0]["b.c/d"][name="80"]`, `[""]`, "a..b", "a[99999999999]"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		paths := []fieldpath.Path{fieldpath.Keys(text, text).Named(text).Key(text)}
		if parsed, err := fieldpath.Parse(text); err == nil {
			paths = append(paths, parsed)
		}
		for _, path := range paths {
			if again, err := fieldpath.Parse(path.String()); err != nil || !slices.Equal(again, path) {
				t.Errorf("%#v is spelt %s, which reads as %#v, %v", path, path, again, err)
			}
		}
	})
}
