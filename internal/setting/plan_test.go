package setting

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/helm"
)

// TestCases runs each file of testdata. A file holds a chart, the user's values
// in user.yaml, and pairs of sections "ask NAME" and "answer NAME". A line of a
// question is "OBJECT PATH VALUE", where the value "-" removes and "?" locates.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar") // the pattern is valid
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		release, sections := unpack(t, archive)
		for _, name := range slices.Sorted(maps.Keys(sections)) {
			if question, ok := strings.CutPrefix(name, "ask "); ok {
				t.Run(filepath.Base(file)+"/"+question, func(t *testing.T) {
					if diff := cmp.Diff(sections["answer "+question], answer(t, release, sections[name])); diff != "" {
						t.Errorf("(-want +got):\n%s", diff)
					}
				})
			}
		}
	}
}

func unpack(t *testing.T, archive *txtar.Archive) (*helm.Release, map[string]string) {
	t.Helper()
	dir := t.TempDir()
	sections := map[string]string{"Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "user.yaml": ""}
	for _, file := range archive.Files {
		sections[file.Name] = string(file.Data)
	}
	for name, text := range sections {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return load(t, discover.Options{Inputs: []string{dir}, ValueFiles: []string{filepath.Join(dir, "user.yaml")}}), sections
}

func answer(t *testing.T, release *helm.Release, question string) string {
	t.Helper()
	f, renders := counted(t, release)
	var out strings.Builder
	var wants []Want
	for line := range strings.Lines(question) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if parts[0] == "renders" {
			continue
		}
		i := slices.IndexFunc(release.Objects, func(o *manifest.Object) bool { return o.GetName() == parts[0] })
		path, err := fieldpath.Parse(parts[1])
		if i < 0 || err != nil {
			t.Fatalf("cannot read %q", line)
		}
		w := Want{Object: release.Objects[i].InNamespace("default"), Path: path, Delete: parts[2] == "-"}
		switch parts[2] {
		case "?":
			setting, _ := f.Locate(t.Context(), w.Object, path)
			source, _ := f.Source(t.Context(), w.Object, path)
			fmt.Fprintf(&out, "set at %q, given by %q\n", setting, source)
			continue
		case "-":
		default:
			if err := yaml.Unmarshal([]byte(parts[2]), &w.Value); err != nil {
				t.Fatal(err)
			}
		}
		wants = append(wants, w)
	}
	plan, err := f.Plan(t.Context(), wants)
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range plan.Edits {
		fmt.Fprintf(&out, "%s for %v\n", spellEdit(edit), edit.For)
	}
	for _, i := range slices.Sorted(maps.Keys(plan.Unmet)) {
		fmt.Fprintf(&out, "unmet %d: %s\n", i, plan.Unmet[i])
		for _, w := range plan.Shared[i] {
			fmt.Fprintf(&out, "  shared: %s %s\n", w.Object.GetName(), spellEdit(ValueEdit{Path: w.Path, Value: w.Value, Delete: w.Delete}))
		}
		for _, edit := range plan.Refused[i].Edits {
			fmt.Fprintf(&out, "  without the schema: %s\n", spellEdit(edit))
		}
	}
	if strings.HasSuffix(question, "renders\n") {
		fmt.Fprintf(&out, "%d renders\n", *renders)
	}
	return out.String()
}

func spellEdit(edit ValueEdit) string {
	if edit.Delete {
		return "delete " + edit.Path.String()
	}
	value, _ := json.Marshal(edit.Value) // it came from JSON
	return edit.Path.String() + " = " + string(value)
}

func TestUnrelated(t *testing.T) {
	read := func(text string) []*manifest.Object {
		objects, err := manifest.Read("a.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return objects
	}
	before := read(`{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {checksum/a: x, note: x}}, data: {a: old, b: old}}
---
{apiVersion: v1, kind: Service, metadata: {name: gone}}`)
	after := read(`{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {checksum/a: z, note: z}}, data: {a: new, b: new}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}`)
	got := texts(Unrelated(before, after, func(_ *manifest.Object, path fieldpath.Path) bool { return path.String() == "data.a" }))
	want := []string{"data.b of Secret s changes", "metadata.annotations.note of Secret s changes", "Service gone is removed", "ConfigMap new is added"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUnrelatedLeavesOutRandomOutput(t *testing.T) {
	release, _ := unpack(t, txtar.Parse([]byte(`-- templates/job.yaml --
apiVersion: batch/v1
kind: Job
metadata:
  name: job-{{ randAlpha 12 | lower }}
  labels: {at: "{{ now.UnixNano }}", tier: "{{ .Values.tier }}"}
`)))
	after, err := release.Render(t.Context(), map[string]any{"tier": "gold"})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"metadata.labels.tier of " + release.Objects[0].Ref().String() + " changes"}
	if diff := cmp.Diff(want, texts(New(release).Unrelated(t.Context(), release.Objects, after, nil))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func texts(found []Unasked) (out []string) {
	for _, d := range found {
		out = append(out, d.Text)
	}
	return out
}
