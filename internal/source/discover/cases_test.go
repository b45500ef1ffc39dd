package discover_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/argocd"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

var update = flag.Bool("update", false, "rewrite the want section of each case")

func TestMain(m *testing.M) {
	if !argocd.ServeJsonnet() {
		m.Run()
	}
}

// testCase is the comment at the top of a file in testdata. Its other sections
// are a repository, to which the chart in web.txtar is added, and "want".
type testCase struct {
	discover.Options
	// Links maps a symbolic link to its target.
	Links map[string]string
	// Writes are made one after another, each followed by a new load.
	Writes []struct {
		App string
		// Patch names the object to patch. Without it, values are set.
		Patch string
		Edits []struct {
			Path   string
			Value  any
			Delete bool
		}
	}
}

func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/case-*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			path, archive := must(filepath.Abs(path)), must(txtar.ParseFile(path))
			var c testCase
			if err := yaml.UnmarshalStrict(archive.Comment, &c); err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[len(archive.Files)-1]
			enterRepository(t, archive.Files[:len(archive.Files)-1]...)
			for link, target := range c.Links {
				if err := os.Symlink(target, link); err != nil {
					t.Skip(err)
				}
			}
			got := c.run(t)
			if *update {
				want.Data = []byte(got)
				write(t, path, string(txtar.Format(archive)))
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func (c testCase) run(t *testing.T) string {
	loader, files := newLoader(t, c.Options), workspace.New(strings.NewReader(""))
	apps, err := loader.Apps(t.Context(), files)
	if err != nil {
		return "usage: " + err.Error() + "\n"
	}
	out := describe(apps)
	for _, w := range c.Writes {
		var edits []yamledit.Edit
		for _, e := range w.Edits {
			edits = append(edits, yamledit.Edit{Path: must(fieldpath.Parse(e.Path)), Value: e.Value, Delete: e.Delete})
		}
		edited, file, err := edit(apps, files, w.App, w.Patch, edits)
		if err != nil {
			out += fmt.Sprintf("\n# cannot write: %v\n", err)
			continue
		}
		files, apps = edited, must(loader.Apps(t.Context(), edited))
		out += fmt.Sprintf("\n# wrote %s\n%s# and then\n", file, must(files.Read(file)))
		for _, app := range apps {
			if app.Name == w.App {
				out += describe([]*source.App{app})
			}
		}
	}
	return out
}

func edit(apps []*source.App, files *workspace.Files, name, patch string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	for _, app := range apps {
		if app.Name == name && patch == "" && app.Release != nil {
			return written(files, app.ValuesWriters, edits)
		}
		for _, object := range app.Objects {
			if app.Name == name && object.GetKind()+" "+object.GetName() == patch {
				return written(files, app.Patchers(object), edits)
			}
		}
	}
	return nil, "", fmt.Errorf("the case has no app %q with %q", name, patch)
}

// written makes edits in the first place that is not a base, and names the first file that takes any.
func written(files *workspace.Files, writers []source.Writer, edits []yamledit.Edit) (*workspace.Files, string, error) {
	writes, err := writers[0](edits)
	if err == nil && writes[0].InBase {
		return written(files, writers[1:], edits)
	}
	if err != nil {
		return nil, "", err
	}
	for _, w := range writes {
		data, _ := files.Read(w.At.File)
		files = files.With(w.At.File, must(yamledit.Apply(data, w.At, w.Edits)))
	}
	return files, writes[0].At.File, nil
}

func describe(apps []*source.App) string {
	var b strings.Builder
	for _, app := range apps {
		if len(app.Objects)+len(app.Findings)+len(app.Assumptions) == 0 && app.Err == nil {
			continue
		}
		fmt.Fprintf(&b, "%s %q in %s\n", strings.NewReplacer("kubectl", "manifests", " ", "").Replace(strings.ToLower(app.Route.Tool)), app.Name, strings.TrimPrefix(app.Cluster+"/"+app.Namespace, "/"))
		for _, o := range app.Objects {
			fmt.Fprintf(&b, "  %s  %s%s", o.Ref(), o.Origin, summary(o))
			if hook, isTest := app.Hook(o); hook != "" {
				fmt.Fprintf(&b, "  hook=%s test=%t", hook, isTest)
			}
			b.WriteString("\n")
		}
		for _, f := range app.Findings {
			fmt.Fprintln(&b, strings.TrimSuffix(fmt.Sprintf("  %s %s [%s] %s; %s", f.Stage, f.Severity, f.Origin, f.Message, f.Hint), "; "))
		}
		for _, assumption := range app.Assumptions {
			fmt.Fprintf(&b, "  assumes %s\n", assumption)
		}
		if app.Err != nil {
			fmt.Fprintf(&b, "  fails: %s\n", strings.ReplaceAll(app.Err.Error(), "\n", "\n    "))
		}
	}
	return strings.ReplaceAll(b.String(), must(filepath.EvalSymlinks(must(os.Getwd()))), "$PWD")
}

// summary is what the cases vary: a pod's spec, or a ConfigMap's data.
func summary(o *manifest.Object) string {
	for _, path := range []fieldpath.Path{fieldpath.Keys("spec", "template", "spec"), fieldpath.Keys("data")} {
		if value, ok := path.Get(o.Object); ok && o.GetKind() != "ApplicationSet" {
			return "  " + strings.ReplaceAll(string(must(json.Marshal(value))), `"`, "'")
		}
	}
	return ""
}

func newLoader(t *testing.T, o discover.Options) *discover.Loader {
	o.KubeVersion = "1.36.0"
	if o.OutDir == "" {
		o.OutDir = "out"
	}
	if o.Inputs == nil {
		o.Inputs = []string{"."}
	}
	if o.Fetch.CacheDir == "" {
		o.Fetch.CacheDir = t.TempDir()
	}
	return discover.NewLoader(o)
}

// enterRepository makes a checkout of git.example/shop the working directory. The
// chart web lies beside it, and also in it if any file names charts/web.
func enterRepository(t *testing.T, files ...txtar.File) {
	chart := must(txtar.ParseFile("testdata/web.txtar"))
	dir := t.TempDir()
	t.Setenv("HELM_CONFIG_HOME", filepath.Join(dir, "helm-config"))
	t.Setenv("HELM_CACHE_HOME", filepath.Join(dir, "helm-cache"))
	write(t, filepath.Join(dir, "shop/.git/config"), "[remote \"origin\"]\n\turl = git@git.example:team/shop.git\n")
	t.Chdir(filepath.Join(dir, "shop"))
	places := map[string]bool{"../web": true}
	for _, file := range files {
		write(t, file.Name, string(file.Data))
		if strings.Contains(string(file.Data), "charts/web") {
			places["charts/web"] = true
		}
	}
	for place := range places {
		for _, file := range chart.Files {
			write(t, filepath.Join(place, file.Name), string(file.Data))
		}
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
