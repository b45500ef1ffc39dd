package discover_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest/manifesttest"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

func FuzzArgoCD(f *testing.F)    { fuzzCases(f, "argocd") }
func FuzzFlux(f *testing.F)      { fuzzCases(f, "flux") }
func FuzzKustomize(f *testing.F) { fuzzCases(f, "kustomize") }

// fuzzCases damages one file of a case. No app may then fail by a panic or without
// naming a file, and a second load gives the same.
func fuzzCases(f *testing.F, tool string) {
	paths := must(filepath.Glob("testdata/case-" + tool + "-*.txtar"))
	f.Add(uint8(0), uint8(0), []byte{}, "")
	f.Add(uint8(1), uint8(0), []byte{9, 0, 0, 0}, "{{ .a }}${b}")
	f.Fuzz(func(t *testing.T, pickCase, pickFile uint8, choices []byte, word string) {
		archive := must(txtar.ParseFile(paths[int(pickCase)%len(paths)]))
		var c testCase
		if err := yaml.UnmarshalStrict(archive.Comment, &c); err != nil {
			t.Fatal(err)
		}
		files := archive.Files[:len(archive.Files)-1]
		file := &files[int(pickFile)%len(files)]
		file.Data = manifesttest.Damage(string(file.Data), choices, word)
		enterRepository(t, files...)
		c.Fetch.Offline = true
		load := func() string {
			apps, err := newLoader(t, c.Options).Apps(t.Context(), workspace.New(strings.NewReader("")))
			if err != nil {
				return err.Error()
			}
			for _, app := range apps {
				if app.Err != nil && (strings.Contains(app.Err.Error(), "runtime error") || !strings.ContainsAny(app.Err.Error(), `"/.`)) {
					t.Errorf("%s:\n%s\nfails with %v", file.Name, file.Data, app.Err)
				}
			}
			return describe(apps)
		}
		if diff := cmp.Diff(load(), load()); diff != "" {
			t.Errorf("%s:\n%s\nloads in two ways:\n%s", file.Name, file.Data, diff)
		}
	})
}

// An exclusion takes files away, and its negation brings them back. Without special
// characters it takes only what it names.
func FuzzExclude(f *testing.F) {
	for _, pattern := range []string{"./a.yaml", "**/b/*.y?ml", "[", "b/", `\`} {
		f.Add(pattern)
	}
	all := []string{"a.yaml", "b/a.yaml", "b/b/c.yaml"}
	f.Fuzz(func(t *testing.T, pattern string) {
		t.Chdir(t.TempDir())
		for _, name := range all {
			write(t, name, "{apiVersion: v1, kind: ConfigMap, metadata: {name: "+strings.ReplaceAll(name, "/", "-")+"}}")
		}
		scan := func(patterns ...string) (files []string) {
			apps, _ := newLoader(t, discover.Options{Exclude: patterns}).Apps(t.Context(), workspace.New(nil))
			for _, app := range apps {
				for _, o := range app.Objects {
					files = append(files, filepath.ToSlash(o.Origin.File))
				}
			}
			return files
		}
		left := scan(pattern)
		for _, name := range all {
			if literal := strings.Trim(pattern, "./ "); !slices.Contains(left, name) && !strings.ContainsAny(pattern, `*?[\`) && !strings.Contains(name, strings.ReplaceAll(literal, "//", "/")) {
				t.Errorf("%q takes %s", pattern, name)
			}
		}
		if back := scan(pattern, "!"+pattern); len(back) != len(all) && !strings.HasPrefix(pattern, "!") {
			t.Errorf("%q and its negation leave %q", pattern, back)
		}
	})
}
