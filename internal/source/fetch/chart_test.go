package fetch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	ociserver "github.com/google/go-containerregistry/pkg/registry"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/registry"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(t *testing.T, version string) []byte {
	chart := &chartv2.Chart{Metadata: &chartv2.Metadata{APIVersion: "v2", Name: "web", Version: version}}
	return must(os.ReadFile(must(chartutil.Save(chart, t.TempDir()))))
}

// serve starts a server for a test that has a Helm of its own, and short waits.
func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	for _, name := range []string{"HELM_CONFIG_HOME", "HELM_CACHE_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, t.TempDir())
	}
	usual := retries.Backoff
	retries.Backoff = func(int, *http.Response) time.Duration { return time.Millisecond }
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.Close()
		retries.Backoff = usual
	})
	return server
}

func expectError(t *testing.T, err error, suffix string) {
	t.Helper()
	if err == nil || !strings.HasSuffix(err.Error(), suffix) {
		t.Errorf("got %v, want an error that ends in %q", err, suffix)
	}
}

func TestDamagedDownloadIsNotKept(t *testing.T) {
	whole := packed(t, "1.0.0")
	for digest, cause := range map[string]string{
		fmt.Sprintf("%x", sha256.Sum256(whole)): "the download does not match its digest in the repository's index",
		"":                                      "the server sent a damaged archive: unexpected EOF",
	} {
		var downloads atomic.Int32
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/index.yaml":
				_, _ = fmt.Fprintf(w, "apiVersion: v1\nentries: {web: [{name: web, version: 1.0.0, digest: %q, urls: [web.tgz]}]}", digest)
			case downloads.Add(1) == 1:
				_, _ = w.Write(whole[:len(whole)/2])
			default:
				_, _ = w.Write(whole)
			}
		})
		o, chart := Options{CacheDir: t.TempDir()}, Chart{Repo: server.URL, Name: "web", Version: "1.0.0"}
		expectWhole := func(wantDownloads int32) {
			t.Helper()
			if data, err := New(o).Archive(chart); !bytes.Equal(data, whole) || downloads.Load() != wantDownloads {
				t.Errorf("got %d bytes and %v after %d downloads, want the chart after %d", len(data), err, downloads.Load(), wantDownloads)
			}
		}
		_, err := New(o).Archive(chart)
		expectError(t, err, cause)
		expectWhole(2)
		expectWhole(2)

		if err := os.Truncate(must(filepath.Glob(o.CacheDir + "/*/charts/*"))[0], 40); err != nil {
			t.Fatal(err)
		}
		_, err = New(Options{CacheDir: o.CacheDir, Offline: true}).Archive(chart)
		expectError(t, err, "its copy in the cache is damaged, and --offline is set")
		expectWhole(3)
	}
}

func TestRangeInAnIndexOfRegistryURLs(t *testing.T) {
	oci := ociserver.New(ociserver.Logger(log.New(io.Discard, "", 0)))
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/index.yaml" {
			oci.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, "apiVersion: v1\nentries: {web: [{name: web, version: 1.2.0, urls: ['oci://%s/web:1.2.0']}]}", r.Host)
	})
	want := packed(t, "1.2.0")
	must(must(registry.NewClient(registry.ClientOptPlainHTTP(), registry.ClientOptWriter(io.Discard))).Push(want, hostOf(server.URL)+"/web:1.2.0"))
	for _, direct := range []bool{true, false} {
		got, err := New(Options{CacheDir: t.TempDir(), PlainHTTP: true}).Archive(Chart{Repo: server.URL, Name: "web", Version: "1.x", Direct: direct})
		if !bytes.Equal(got, want) {
			t.Errorf("got %d bytes and %v, want version 1.2.0", len(got), err)
		}
	}
}

func TestBusyServerIsAskedAgain(t *testing.T) {
	for _, c := range []struct {
		status, failures, requests int32
		fails, unreachable         bool
	}{
		{status: 429, failures: 2, requests: 3},
		{status: 503, failures: 3, requests: 4},
		{status: 500, failures: 9, requests: 4, fails: true, unreachable: true},
		{status: 404, failures: 9, requests: 1, fails: true},
	} {
		var requests atomic.Int32
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= c.failures {
				w.WriteHeader(int(c.status))
			}
		})
		client := New(Options{CacheDir: t.TempDir()})
		expect := func(_ any, err error) {
			t.Helper()
			e, failed := errors.AsType[*Error](err)
			if n := requests.Swap(0); n != c.requests || failed != c.fails || failed && e.Unreachable != c.unreachable {
				t.Errorf("%+v: got %#v after %d requests", c, err, n)
			}
		}
		expect(client.File(server.URL + "/values.yaml"))
		if _, err := exec.LookPath("git"); err == nil && c.fails {
			expect(client.Git(t.Context(), server.URL+"/web.git", "", ""))
		}
	}
}

func TestErrorNamesTheHost(t *testing.T) {
	server := serve(t, nil)
	server.Close()
	host := hostOf(server.URL)
	for _, offline := range []bool{true, false} {
		client := New(Options{CacheDir: t.TempDir(), Offline: offline, PlainHTTP: true})
		expect := func(_ any, err error) {
			t.Helper()
			if e, ok := errors.AsType[*Error](err); !ok || e.Host != host || e.Offline != offline || e.Unreachable == offline {
				t.Errorf("offline %t: got %#v: %v", offline, err, err)
			}
		}
		expect(client.Archive(Chart{Repo: "http://ann:sesame@" + host + "/charts", Name: "web"}))
		expect(client.Archive(Chart{Name: "oci://" + host + "/web", Version: "1.0.0"}))
		expect(client.Artifact(Chart{Name: "oci://" + host + "/web", Version: "1.x"}))
		if _, err := exec.LookPath("git"); err == nil {
			expect(client.Git(t.Context(), server.URL+"/web.git", "", ""))
		}
	}
	if got := hostOf("git@example.com:team/web.git"); got != "example.com" {
		t.Errorf("got host %q for Git's short form", got)
	}
}
