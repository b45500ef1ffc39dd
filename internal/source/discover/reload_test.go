package discover_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

func fleet(t *testing.T) {
	t.Helper()
	enterRepository(t, must(txtar.ParseFile("testdata/fleet.txtar")).Files...)
}

func names(apps []*source.App) []string {
	var all []string
	for _, app := range apps {
		all = append(all, app.Cluster+" "+app.Kind+" "+app.Name)
	}
	return all
}

// After any edit, a loader that has loaded before gives what a new one does, and
// renders no app that the edit does not reach.
func TestLoadingAgain(t *testing.T) {
	fleet(t)
	loader, files := newLoader(t, discover.Options{}), workspace.New(nil)
	before := must(loader.Apps(t.Context(), files))
	for _, edit := range []struct {
		file, old, new string
		kept           []string
	}{
		{"apps/prod/kustomization.yaml", "one1", "two", []string{"staging Kustomization apps", "staging HelmRelease web"}},
		{"apps/base/release.yaml", "interval: 5m", "releaseName: front", nil},
		{"clusters/staging/values.yaml", "one3", "four", []string{"prod Kustomization apps", "prod HelmRelease web"}},
		{"charts/web/Chart.yaml", `appVersion: "1"`, "kubeVersion: <1.0.0", []string{"prod Kustomization apps", "staging Kustomization apps"}},
		{"apps/base/release.yaml", "kind: HelmRelease", "kind: [", nil},
	} {
		text := string(must(files.Read(edit.file)))
		if !strings.Contains(text, edit.old) {
			t.Fatalf("%s lacks %q", edit.file, edit.old)
		}
		files = files.With(edit.file, []byte(strings.Replace(text, edit.old, edit.new, 1)))
		after := must(loader.Apps(t.Context(), files))
		if diff := cmp.Diff(describe(must(newLoader(t, discover.Options{}).Apps(t.Context(), files))), describe(after)); diff != "" {
			t.Errorf("after an edit to %s (-anew +again):\n%s", edit.file, diff)
		}
		if describe(before) == describe(after) {
			t.Errorf("the edit to %s changed nothing", edit.file)
		}
		for _, name := range edit.kept {
			if !slices.Equal(before[slices.Index(names(before), name)].Objects, after[slices.Index(names(after), name)].Objects) {
				t.Errorf("after an edit to %s, %s was rendered again", edit.file, name)
			}
		}
		before = after
	}
}

func TestGraphOfTheWorkTree(t *testing.T) {
	fleet(t)
	loader := newLoader(t, discover.Options{Inputs: []string{"clusters/staging"}, Exclude: []string{"prod"}})
	graph := source.NewGraph(must(loader.WorkTree().Apps(t.Context(), workspace.New(nil))))
	for file, want := range map[string][]string{
		"apps/base/release.yaml":       {"staging Kustomization apps", "staging HelmRelease web", "prod Kustomization apps", "prod HelmRelease web"},
		"apps/prod/kustomization.yaml": {"prod Kustomization apps", "prod HelmRelease web"},
		"charts/web/values.yaml":       {"staging HelmRelease web", "prod HelmRelease web"},
		"README.md":                    nil,
	} {
		if diff := cmp.Diff(want, names(graph.Below(graph.Readers(file)))); diff != "" {
			t.Errorf("the apps that %s reaches (-want +got):\n%s", file, diff)
		}
	}
}
