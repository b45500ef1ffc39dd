package fetch

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// downloads tries each kind against one server, and gives the errors.
func downloads(t *testing.T, timeout time.Duration, handler http.HandlerFunc, kinds ...string) map[string]string {
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	t.Setenv("HELM_CACHE_HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(handler)
	defer server.Close()
	defer server.CloseClientConnections()
	host := strings.TrimPrefix(server.URL, "http://")
	c := New(Options{CacheDir: t.TempDir(), PlainHTTP: true})
	c.timeout = timeout
	failures := map[string]string{}
	for _, kind := range kinds {
		var err error
		switch kind {
		case "file":
			_, err = c.File(server.URL + "/values.yaml")
		case "index":
			_, err = c.Archive(Chart{Repo: server.URL, Name: "web"})
		case "archive":
			_, err = c.Archive(Chart{Name: server.URL + "/web.tgz"})
		case "registry":
			_, err = c.Archive(Chart{Name: "oci://" + host + "/web", Version: "1.0.0", Direct: true})
		case "artifact":
			_, err = c.Artifact(Chart{Name: "oci://" + host + "/web", Version: "1.x"})
		case "git":
			_, err = c.Git(t.Context(), server.URL+"/web.git", "", "")
		}
		if err != nil {
			failures[kind] = strings.ReplaceAll(err.Error(), host, "HOST")
		}
	}
	return failures
}

func expectCause(t *testing.T, failures map[string]string, cause string, kinds ...string) {
	t.Helper()
	what := map[string]string{
		"file":     "http://HOST/values.yaml",
		"index":    `chart "web" from http://HOST: the repository cannot be reached or has no index`,
		"archive":  `chart "http://HOST/web.tgz"`,
		"registry": `chart "oci://HOST/web" 1.0.0`,
		"artifact": "artifact oci://HOST/web",
		"git":      "repository http://HOST/web.git at HEAD",
	}
	for _, kind := range kinds {
		if want := "fetch " + what[kind] + ": " + cause; failures[kind] != want {
			t.Errorf("got %q, want %q", failures[kind], want)
		}
	}
}

func TestDeclaredSize(t *testing.T) {
	kinds := []string{"file", "index", "archive", "registry", "artifact"}
	expectCause(t, downloads(t, Timeout, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "200000000")
	}, kinds...), "the download passed the limit of 128 MiB", kinds...)
}

func TestEndlessDownload(t *testing.T) {
	expectCause(t, downloads(t, Timeout, func(w http.ResponseWriter, _ *http.Request) {
		for block := make([]byte, 1<<20); ; {
			if _, err := w.Write(block); err != nil {
				return
			}
		}
	}, "archive"), "the download passed the limit of 128 MiB", "archive")
}

func TestSilentServer(t *testing.T) {
	kinds := []string{"file", "index", "archive", "registry", "artifact"}
	if _, err := exec.LookPath("git"); err == nil {
		kinds = append(kinds, "git")
	}
	expectCause(t, downloads(t, 50*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}, kinds...), "the download passed the limit of 50ms", kinds...)
}

func TestOwnCertificate(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("a: b")) }))
	defer server.Close()
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for o, trusted := range map[Options]bool{{}: false, {CAFile: authority}: true, {InsecureSkipTLSVerify: true}: true, {CAFile: authority, InsecureSkipTLSVerify: true}: true} {
		o.CacheDir = t.TempDir()
		if data, err := New(o).File(server.URL); (string(data) == "a: b") != trusted {
			t.Errorf("%+v: got %q, %v", o, data, err)
		}
	}
}
