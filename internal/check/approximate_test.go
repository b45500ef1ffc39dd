package check

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/fieldpath"
)

func parsePaths(t *testing.T, texts ...string) []fieldpath.Path {
	t.Helper()
	var paths []fieldpath.Path
	for _, text := range texts {
		at, err := fieldpath.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, at)
	}
	return paths
}

func TestVariations(t *testing.T) {
	pod := map[string]any{"spec": map[string]any{"containers": []any{
		map[string]any{"name": "a", "image": "example.com/a:1.2", "args": []any{"run"}},
	}}}
	var got []string
	for _, change := range variations(pod, parsePaths(t,
		"spec.containers[a].image", "spec.containers[a].args", "spec.containers[a].env", "spec.containers[absent].env", "spec.hostname")) {
		text, err := json.Marshal(change(change(pod))["spec"])
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(text))
	}
	want := []string{
		`{"containers":[{"args":["ru0","unknown"],"env":[{"name":"UNKNOWN","value":"unknown"}],"image":"example.com/a:1.20@sha256:` + strings.Repeat("0", 64) + `","name":"a"}]}`,
		`{"containers":[{"image":"example.com/a:1.2","name":"a"}]}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
