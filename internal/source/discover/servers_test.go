package discover_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	ociserver "github.com/google/go-containerregistry/pkg/registry"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/registry"
	"helm.sh/helm/v4/pkg/repo/v1"

	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/workspace"
)

// pack writes the chart web at a version, which is also its image's tag.
func pack(dir, version string) string {
	chart := must(loader.Load("../web"))
	chart.Metadata.Version, chart.Metadata.AppVersion = version, version
	return must(chartutil.Save(chart, dir))
}

// images loads, and gives each app's first image or else its error.
func images(t *testing.T, o discover.Options, server string) []string {
	t.Helper()
	var out []string
	for _, app := range must(newLoader(t, o).Apps(t.Context(), workspace.New(nil))) {
		text := ""
		if app.Err != nil {
			text = app.Err.Error()
		}
		for _, object := range app.Objects {
			if _, image, ok := strings.Cut(summary(object), "'image':'"); ok && text == "" {
				image, _, _ = strings.Cut(image, "'")
				text = image + " from " + object.Origin.String()
			}
		}
		if text != "" {
			out = append(out, strings.ReplaceAll(text, strings.TrimPrefix(server, "http://"), "HOST"))
		}
	}
	return out
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func application(name, source string) string {
	return fmt.Sprintf("---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: %s}\nspec:\n  source: %s\n", name, source)
}

func TestChartRepository(t *testing.T) {
	enterRepository(t)
	dir := t.TempDir()
	pack(dir, "1.0.0")
	pack(dir, "1.1.0")
	if err := must(repo.IndexDirectory(dir, "")).WriteFile(filepath.Join(dir, "index.yaml"), 0o644); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	flags := fetch.Options{Username: "ann", Password: "sesame"}
	const from = " from web/templates/deployment.yaml"
	expect(t, images(t, discover.Options{Inputs: []string{"web"}, Repo: server.URL, Fetch: flags}, server.URL), "web:1.1.0"+from)

	write(t, "app.yaml", application("a", fmt.Sprintf("{repoURL: %q, chart: web, targetRevision: 1.0.x}", server.URL)))
	expect(t, images(t, discover.Options{Fetch: flags}, server.URL), `app.yaml:6: Application default/a: fetch chart "web" 1.0.x from http://HOST: `+
		"the repository cannot be reached or has no index: failed to fetch http://HOST/index.yaml : 401 Unauthorized")

	write(t, filepath.Join(os.Getenv("HELM_CONFIG_HOME"), "repositories.yaml"), fmt.Sprintf("repositories:\n- {name: team, url: %q, username: ann, password: sesame}\n", server.URL))
	expect(t, images(t, discover.Options{Inputs: []string{"team/web"}, Version: "1.0.0"}, server.URL), "web:1.0.0"+from)

	write(t, "parent/Chart.yaml", "apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies:\n- {name: web, version: 1.x, repository: '@team', alias: front}\n")
	write(t, "parent/Chart.lock", "dependencies:\n- {name: web, version: 1.0.0, repository: '@team'}\n")
	cache := fetch.Options{CacheDir: t.TempDir()}
	want := []string{"web:1.0.0" + from, "web:1.0.0 from parent/charts/front/templates/deployment.yaml"}
	expect(t, images(t, discover.Options{Fetch: cache}, server.URL), want...)
	if _, err := os.Stat("parent/charts"); err == nil {
		t.Error("the dependency was written into the user's chart")
	}

	server.Close()
	cache.Offline = true
	expect(t, images(t, discover.Options{Fetch: cache}, server.URL), want...)
	expect(t, images(t, discover.Options{Inputs: []string{"parent"}, Fetch: fetch.Options{Offline: true}}, server.URL),
		`render chart "parent": dependency "web" is not in charts/: fetch chart "team/web" 1.0.0: it is not in the cache, and --offline is set`+
			"\nhint: get it with: helm dependency build parent")
}

func TestRegistry(t *testing.T) {
	enterRepository(t)
	server := httptest.NewServer(ociserver.New(ociserver.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	client := must(registry.NewClient(registry.ClientOptPlainHTTP(), registry.ClientOptWriter(io.Discard)))
	for tag, version := range map[string]string{"1.0.0": "1.0.0", "2.0.0": "2.0.0", "latest": "3.0.0", "v0.1.0": "0.1.0", "v0.2.0-rc.1": "0.2.0-rc.1", "v0.3.0-dev": "0.3.0-dev", "0.0.1+b": "0.0.1+b"} {
		must(client.Push(must(os.ReadFile(pack(t.TempDir(), version))), host+"/team/web:"+tag, registry.PushOptStrictMode(false)))
	}
	plain := fetch.Options{PlainHTTP: true}
	const from = " from web/templates/deployment.yaml"
	expect(t, images(t, discover.Options{Inputs: []string{"oci://" + host + "/team/web"}, Fetch: plain}, server.URL), "web:2.0.0"+from)

	write(t, "argo.yaml", application("a", fmt.Sprintf("{repoURL: %s/team, chart: web, targetRevision: 1.0.0}", host))+
		application("b", fmt.Sprintf("{repoURL: 'oci://%s/team/web', path: ., targetRevision: 2.0.0}", host)))
	expect(t, images(t, discover.Options{Inputs: []string{"argo.yaml"}, Fetch: plain}, server.URL),
		"web:1.0.0"+from, "web:2.0.0 from oci://HOST/team/web//templates/deployment.yaml")

	write(t, "flux.yaml", fmt.Sprintf(`
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: web}
spec: {url: "oci://%s/team/web", insecure: true}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec: {chartRef: {kind: OCIRepository, name: web}}
`, host))
	expect(t, images(t, discover.Options{Inputs: []string{"flux.yaml"}}, server.URL), "web:3.0.0"+from)

	latest := string(must(os.ReadFile("flux.yaml")))
	for ref, version := range map[string]string{
		"{semver: 0.x}": "0.1.0", "{semver: 0.0.x}": "0.0.1+b", "{semver: '<1.0.0-0', semverFilter: -rc}": "0.2.0-rc.1", "{tag: v0.3.0-dev}": "0.3.0-dev",
	} {
		write(t, "flux.yaml", strings.Replace(latest, "insecure:", "ref: "+ref+", insecure:", 1))
		expect(t, images(t, discover.Options{Inputs: []string{"flux.yaml"}}, server.URL), "web:"+version+from)
	}
}

func TestRegistryLogin(t *testing.T) {
	enterRepository(t)
	open := ociserver.New(ociserver.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "sesame" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		open.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	client := must(registry.NewClient(registry.ClientOptPlainHTTP(), registry.ClientOptWriter(io.Discard), registry.ClientOptBasicAuth("ann", "sesame")))
	must(client.Push(must(os.ReadFile(pack(t.TempDir(), "1.0.0"))), host+"/web:1.0.0"))
	const want = "web:1.0.0 from web/templates/deployment.yaml"
	flags := fetch.Options{PlainHTTP: true, Username: "ann", Password: "sesame"}
	expect(t, images(t, discover.Options{Inputs: []string{"oci://" + host + "/web"}, Fetch: flags}, server.URL), want)

	write(t, "app.yaml", application("a", fmt.Sprintf("{repoURL: %q, chart: web, targetRevision: 1.x}", host)))
	login := fmt.Sprintf(`{"auths": {%q: {"auth": "YW5uOnNlc2FtZQ=="}}}`, host)
	for _, file := range []string{"helm.json", "docker/config.json"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, file), login)
		t.Setenv("DOCKER_CONFIG", filepath.Join(dir, "docker"))
		expect(t, images(t, discover.Options{Fetch: fetch.Options{PlainHTTP: true, RegistryConfig: filepath.Join(dir, "helm.json")}}, server.URL), want)
	}
}

func TestGitServer(t *testing.T) {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Skip(err)
	}
	enterRepository(t)
	root := t.TempDir()
	git := func(args ...string) string {
		return string(bytes.TrimSpace(must(exec.Command(program, append([]string{"-C", root + "/infra.git", "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).Output())))
	}
	commit := func(image string) string {
		write(t, root+"/infra.git/db/db.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: db}\nspec: {template: {spec: {containers: [{name: db, image: '"+image+"'}]}}}\n")
		write(t, root+"/infra.git/db/kustomization.yaml", "resources: [db.yaml]\n")
		git("init", "--initial-branch=main")
		git("add", ".")
		git("commit", "--message", image)
		return git("rev-parse", "HEAD")
	}
	first := commit("db:1")
	git("tag", "--annotate", "--message=1", "v1.0.0")
	commit("db:2")
	git("tag", "db/v1.1.0")
	server := httptest.NewServer(&cgi.Handler{Path: program, Stderr: os.Stderr, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	defer server.Close()

	url, apps := server.URL+"/infra.git", ""
	for i, revision := range []string{"HEAD", "v1.0.0", "1.x", first, first[:12], "gone"} {
		apps += application(fmt.Sprint("a", i), fmt.Sprintf("{repoURL: %q, path: db, targetRevision: %q}", url, revision))
	}
	write(t, "apps.yaml", apps+application("prefixed", fmt.Sprintf("{repoURL: %q, path: db, targetRevision: 1.x, tagPrefix: db/}", url)))
	write(t, "overlay/kustomization.yaml", "resources:\n- "+url+"//db?ref=v1.0.0\n")
	const from, hint = " from http://HOST/infra.git//db/db.yaml:1", "\nhint: if you have that repository on disk, name it with --checkout URL=DIR"
	gone := "apps.yaml:36: Application default/a5: fetch repository http://HOST/infra.git at gone: "
	want := []string{"db:2" + from, "db:1" + from, "db:1" + from, "db:1" + from, "db:1" + from, gone + "it has no such branch, tag or commit" + hint, "db:2" + from, "db:1" + from}
	cache := fetch.Options{CacheDir: t.TempDir()}
	expect(t, images(t, discover.Options{Fetch: cache}, server.URL), want...)

	commit("db:3")
	want[0] = "db:3" + from
	expect(t, images(t, discover.Options{Fetch: cache}, server.URL), want...)

	server.Close()
	cache.Offline, want[5] = true, gone+"it is not in the cache, and --offline is set"+hint
	expect(t, images(t, discover.Options{Fetch: cache}, server.URL), want...)
}

func TestDevel(t *testing.T) {
	enterRepository(t)
	dir := t.TempDir()
	pack(dir, "1.0.0")
	pack(dir, "2.0.0-rc.1")
	if err := must(repo.IndexDirectory(dir, "")).WriteFile(filepath.Join(dir, "index.yaml"), 0o644); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	const from = " from web/templates/deployment.yaml"
	o := discover.Options{Inputs: []string{"web"}}
	o.Repo = server.URL
	expect(t, images(t, o, server.URL), "web:1.0.0"+from)
	o.Devel = true
	expect(t, images(t, o, server.URL), "web:2.0.0-rc.1"+from)
	o.Version = "1.x"
	expect(t, images(t, o, server.URL), "web:1.0.0"+from)
}
