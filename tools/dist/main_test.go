package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, mapped := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		mapped[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, mapped); err != nil {
		t.Fatal(err)
	}
	return dir
}

// packed releases a repository that has the real chart and packaging, and stand-ins
// for the programs. It returns the release's directory.
func packed(t *testing.T, repository string) string {
	t.Helper()
	const source = "package main\n\nfunc main() {}\n"
	dir := tree(t, map[string]string{
		"LICENSE": "ours", imageLayout + "/index.json": "{}", imageLayout + "/blobs/sha256/1": "layer",
		"go.mod": "module a\n", "cmd/podtailor/main.go": source, "cmd/podtailor-webhook/main.go": source,
		"kyverno/go.mod": "module b\n", "kyverno/main.go": source,
		"bin/linux/arm64/podtailor": "elf", "bin/linux/arm64/podtailor-kyverno": "elf",
		"bin/windows/amd64/podtailor.exe": "pe", "bin/windows/amd64/podtailor-kyverno.exe": "pe",
	})
	for _, name := range []string{"charts", "packaging"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(repository, name))); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	if err := run("v1.2.3", "https://example.com/files/", []string{"linux/arm64", "windows/amd64"}); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, out)
}

// listing gives the mode and name of each file in an archive.
func listing(t *testing.T, file string) (lines []string) {
	t.Helper()
	data := strings.NewReader(string(must(os.ReadFile(file))))
	if filepath.Ext(file) == ".zip" {
		for _, f := range must(zip.NewReader(data, data.Size())).File {
			lines = append(lines, fmt.Sprintf("%o %s %d", f.Mode(), f.Name, f.Modified.Year()))
		}
		return lines
	}
	for archive := tar.NewReader(must(gzip.NewReader(data))); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return lines
		}
		header = must(header, err)
		lines = append(lines, fmt.Sprintf("%o %s %d", header.Mode, header.Name, header.ModTime.UTC().Year()))
	}
}

func TestRelease(t *testing.T) {
	repository := must(filepath.Abs("../.."))
	dir := packed(t, repository)
	sum := func(name string) string {
		return fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(filepath.Join(dir, name)))))
	}
	const linux, windows = "podtailor_1.2.3_linux_arm64.tar.gz", "podtailor_1.2.3_windows_amd64.zip"
	const chart, plugin = "podtailor-1.2.3.tgz", "podtailor-1.2.3-helm-plugin_windows_amd64.tar.gz"
	const image = "podtailor-webhook-image_1.2.3.tar.gz"

	for name, want := range map[string][]string{
		linux:   {"644 LICENSE 2000", "644 THIRD_PARTY_LICENSES.txt 2000", "755 podtailor 2000", "755 podtailor-kyverno 2000"},
		windows: {"644 LICENSE 2000", "644 THIRD_PARTY_LICENSES.txt 2000", "755 podtailor.exe 2000", "755 podtailor-kyverno.exe 2000"},
		image:   {"644 LICENSE 2000", "644 THIRD_PARTY_LICENSES.txt 2000", "644 blobs/sha256/1 2000", "644 index.json 2000"},
		plugin: {
			"644 podtailor/LICENSE 2000", "644 podtailor/THIRD_PARTY_LICENSES.txt 2000",
			"755 podtailor/bin/podtailor.exe 2000", "644 podtailor/plugin.yaml 2000",
		},
	} {
		if diff := cmp.Diff(want, listing(t, filepath.Join(dir, name))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	for _, line := range listing(t, filepath.Join(dir, chart)) {
		if !strings.HasSuffix(line, " 2000") {
			t.Errorf("the chart keeps a file's time: %s", line)
		}
	}

	var want string
	for _, name := range []string{"podtailor-1.2.3-helm-plugin_linux_arm64.tar.gz", plugin, chart, image, "podtailor.yaml", linux, windows} {
		want += sum(name) + "  " + name + "\n"
	}
	for _, dir := range []string{dir, packed(t, repository)} {
		if diff := cmp.Diff(want, string(must(os.ReadFile(filepath.Join(dir, "checksums.txt"))))); diff != "" {
			t.Errorf("checksums:\n%s", diff)
		}
	}

	var krew struct {
		Spec struct {
			Version   string
			Platforms []struct {
				Selector         map[string]map[string]string
				URI, SHA256, Bin string
			}
		}
	}
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(dir, "podtailor.yaml"))), &krew); err != nil {
		t.Fatal(err)
	}
	want = fmt.Sprintf("{v1.2.3 [{map[matchLabels:map[arch:arm64 os:linux]] https://example.com/files/%s %s podtailor} "+
		"{map[matchLabels:map[arch:amd64 os:windows]] https://example.com/files/%s %s podtailor.exe}]}", linux, sum(linux), windows, sum(windows))
	if diff := cmp.Diff(want, fmt.Sprint(krew.Spec)); diff != "" {
		t.Errorf("krew:\n%s", diff)
	}
}

func TestSemantic(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "1.2.3": "1.2.3", "v1.2.3-4-g0a1b2c3-dirty": "1.2.3-4-g0a1b2c3-dirty",
		"0123456": "0.0.0-dev-0123456", "devel": "0.0.0-dev-devel", "rc/1.0": "0.0.0-dev-rc-1-0",
	} {
		if got := semantic(described); got != want {
			t.Errorf("semantic(%q) = %q, want %q", described, got, want)
		}
	}
}

func TestWrongPlatform(t *testing.T) {
	if err := run("v1.2.3", "https://example.com", []string{"linux"}); fmt.Sprint(err) != `"linux" is not OS/ARCH` {
		t.Error(err)
	}
}
