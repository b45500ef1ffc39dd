package fetch

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"podtailor.dev/podtailor/internal/image"
)

// imageRegistry starts the CNCF's registry if it is installed, as Debian's
// docker-registry, and else go-containerregistry's.
func imageRegistry(t *testing.T) string {
	t.Helper()
	program, err := exec.LookPath("docker-registry")
	if err != nil {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	address, dir := listener.Addr().String(), t.TempDir()
	succeed(t, listener.Close())
	config := filepath.Join(dir, "config.yaml")
	succeed(t, os.WriteFile(config, fmt.Appendf(nil, "{version: 0.1, storage: {filesystem: {rootdirectory: %q}}, http: {addr: %q}}", dir, address), 0o600))
	server := exec.CommandContext(t.Context(), program, "serve", config)
	succeed(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // it is killed
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			succeed(t, conn.Close())
			t.Log("serving with", program)
			return address
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("the registry did not start")
	return ""
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// push takes each platform as "OS/ARCH=USER". Several make an index.
func push(t *testing.T, reference string, platforms ...string) {
	t.Helper()
	ref, err := name.ParseReference(reference)
	succeed(t, err)
	var index v1.ImageIndex = empty.Index
	for _, text := range platforms {
		text, user, _ := strings.Cut(text, "=")
		platform, err := v1.ParsePlatform(text)
		succeed(t, err)
		one, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: platform.OS, Architecture: platform.Architecture, Config: v1.Config{User: user}})
		succeed(t, err)
		if len(platforms) == 1 {
			succeed(t, remote.Write(ref, one))
			return
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: one, Descriptor: v1.Descriptor{Platform: platform}})
	}
	succeed(t, remote.WriteIndex(ref, index))
}

func TestImageUsers(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	host := imageRegistry(t)
	options := Options{CacheDir: t.TempDir(), RegistryConfig: filepath.Join(t.TempDir(), "config.json")}
	for reference, c := range map[string]struct {
		platforms []string
		want      image.User
	}{
		"single":   {[]string{"linux/amd64=65532:65532"}, "65532:65532"},
		"root:1":   {[]string{"linux/amd64="}, ""},
		"multi:1":  {[]string{"unknown/unknown=", "windows/amd64=ContainerUser", "linux/amd64=1000", "linux/arm64=1000"}, "1000"},
		"uneven:1": {[]string{"linux/amd64=1000", "linux/s390x=nginx"}, "nginx"},
	} {
		push(t, host+"/"+reference, c.platforms...)
		if got, err := NewImages(options).User(t.Context(), host+"/"+reference); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", reference, got, err, c.want)
		}
	}
	push(t, host+"/windows", "windows/amd64=1000")
	for _, reference := range []string{host + "/windows", host + "/absent", host + "/Not A Name"} {
		if got, err := NewImages(options).User(t.Context(), reference); err == nil {
			t.Errorf("%s: got %q, want an error", reference, got)
		}
	}

	var requests atomic.Int64
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if user, password, _ := r.BasicAuth(); user != "me" || password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host}).ServeHTTP(w, r)
	}))
	defer guarded.Close()
	private := guarded.Listener.Addr().String()
	ask := func(o Options) (image.User, error) { return NewImages(o).User(t.Context(), private+"/multi:1") }

	offline, flagged := options, options
	offline.Offline, flagged.Username, flagged.Password = true, "me", "secret"
	if _, err := ask(offline); err == nil || requests.Load() > 0 {
		t.Errorf("offline: got %v after %d requests", err, requests.Load())
	}
	if _, err := ask(flagged); err == nil {
		t.Error("the credentials for a chart's server went to a registry")
	}
	login := fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, private, base64.StdEncoding.EncodeToString([]byte("me:secret")))
	succeed(t, os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(login), 0o600))
	if got, err := ask(options); got != "1000" || err != nil {
		t.Errorf("with Docker's credentials: got %q, %v", got, err)
	}
	requests.Store(0)
	if got, err := ask(options); got != "1000" || err != nil || requests.Load() > 0 {
		t.Errorf("from the cache: got %q, %v after %d requests", got, err, requests.Load())
	}
}

func TestSlowRegistryIsWaitedForOnce(t *testing.T) {
	var requests atomic.Int64
	slow := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	defer slow.Close()
	images := NewImages(Options{CacheDir: t.TempDir(), PlainHTTP: true})
	images.client.timeout = 200 * time.Millisecond
	host := slow.Listener.Addr().String()
	for _, reference := range []string{"/a", "/b"} {
		if _, err := images.User(t.Context(), host+reference); err == nil || err.Error() != host+" does not answer" {
			t.Errorf("%s: got %v", reference, err)
		}
	}
	if n := requests.Load(); n > 1 {
		t.Errorf("%d requests", n)
	}
}
