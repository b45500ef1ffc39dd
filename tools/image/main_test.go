package main

import (
	"archive/tar"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPushedImageRunsTheBinaryOfItsPlatform(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	t.Setenv("HOME", dir)
	t.Chdir(dir)
	if err := os.CopyFS(dir, fstest.MapFS{
		"LICENSE": {Data: []byte("ours")}, "go.mod": {Data: []byte("module a\n")}, "cmd/podtailor-webhook/main.go": {Data: []byte("package main\n")},
	}); err != nil {
		t.Fatal(err)
	}
	var builds []string
	for _, arch := range []string{"amd64", "arm64"} {
		if err := os.WriteFile(filepath.Join(dir, arch), []byte("built for "+arch), 0o600); err != nil {
			t.Fatal(err)
		}
		builds = append(builds, "linux/"+arch+"="+filepath.Join(dir, arch))
	}
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag := strings.TrimPrefix(server.URL, "http://") + "/podtailor-webhook:0.1.0"
	pushed := must(run(tag, "", builds))

	image := must(remote.Image(must(name.ParseReference(pushed)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: "arm64"})))
	files := tar.NewReader(mutate.Extract(image))
	header, config := must(files.Next()), must(image.ConfigFile()).Config
	if content := string(must(io.ReadAll(files))); content != "built for arm64" || header.Mode != 0o555 {
		t.Errorf("the image holds %q with mode %o", content, header.Mode)
	}
	if config.Entrypoint[0] != "/"+header.Name || config.User != "65532:65532" {
		t.Errorf("it runs %v as %q, and holds %s", config.Entrypoint, config.User, header.Name)
	}
	for _, want := range [][2]string{{"licenses", ""}, {"licenses/LICENSE", "ours"}, {"licenses/THIRD_PARTY_LICENSES.txt", "The Go Authors"}} {
		header := must(files.Next())
		if text := string(must(io.ReadAll(files))); header.Name != want[0] || header.FileInfo().IsDir() != (want[1] == "") || !strings.Contains(text, want[1]) {
			t.Errorf("the image holds %s with %.80q, want %q", header.Name, text, want)
		}
	}
	_, digest, _ := strings.Cut(must(run("", filepath.Join(dir, "layout"), builds)), "@")
	if pushed != tag+"@"+digest {
		t.Errorf("pushed %s, but the same binaries then gave %s", pushed, digest)
	}
}

func TestWrongUsage(t *testing.T) {
	_, err := run("", t.TempDir(), []string{"bin/podtailor-webhook"})
	if want := `"bin/podtailor-webhook" is not OS/ARCH=FILE`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
