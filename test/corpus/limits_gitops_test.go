//go:build linux

package corpus

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
)

func jsonnetApp(code string) files {
	return files{"in/app.yaml": application("a", "path: j"), "in/j/a.jsonnet": code}
}

func TestLimitsOfJsonnet(t *testing.T) {
	for code, want := range map[string]string{
		"std.range(1, 2e9)":                  "rendering passed the limit of 512 MiB of memory",
		"std.repeat('ab', 2e9)":              "rendering passed the limit of 512 MiB of memory",
		"local f(n) = f(n) tailstrict; f(0)": "a function calls itself without end",
	} {
		t.Run(code, func(t *testing.T) { refuses(t, jsonnetApp(code), "", 0, want) })
	}
}

func TestLimitOfApps(t *testing.T) {
	list := func(key string) string {
		var elements []string
		for i := range 100 {
			elements = append(elements, fmt.Sprintf("{%s: '%d'}", key, i))
		}
		return "{list: {elements: [" + strings.Join(elements, ",") + "]}}"
	}
	// Together these would make a million.
	var sets strings.Builder
	for i := range 100 {
		fmt.Fprintf(&sets, "---\n{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: s%d}, spec: {generators: [{matrix: {generators: [%s, %s]}}], "+
			"template: {metadata: {name: 's%[1]d-{{a}}-{{b}}'}}}}\n", i, list("a"), list("b"))
	}
	refuses(t, files{"in": sets.String()}, "", 0, "ApplicationSet default/s0: there are more apps than the limit of 50000; likewise 99 more apps")
}

// online is capped with the network, for a server of the test's own.
func online(t *testing.T, in files, args string) *exec.Cmd {
	cmd := capped(t, in, "ulimit -t 10", args)
	cmd.Args[len(cmd.Args)-2] += "=false"
	return cmd
}

func TestLimitOfDownload(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for block := make([]byte, 1<<20); ; {
			if _, err := w.Write(block); err != nil {
				return
			}
		}
	}))
	defer server.Close()
	expect(t, online(t, nil, "check web --repo "+server.URL), 2, "the download passed the limit of 128 MiB")
}

func TestLimitOfArtifact(t *testing.T) {
	var layer bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&layer, gzip.BestSpeed)
	must(t, err)
	archive := tar.NewWriter(zipped)
	must(t, archive.WriteHeader(&tar.Header{Name: "a.yaml", Size: 257 << 20}))
	for range 257 {
		_, err := archive.Write(make([]byte, 1<<20))
		must(t, err)
	}
	must(t, archive.Close())
	must(t, zipped.Close())

	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	location := strings.TrimPrefix(server.URL, "http://") + "/manifests"
	image, err := mutate.AppendLayers(empty.Image, static.NewLayer(layer.Bytes(), "application/vnd.cncf.flux.content.v1.tar+gzip"))
	must(t, err)
	tag, err := name.NewTag(location + ":latest")
	must(t, err)
	must(t, remote.Write(tag, image))

	in := files{"in": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {repoURL: 'oci://" + location + "', path: ., targetRevision: latest}}}"}
	expect(t, online(t, in, "check in --plain-http"), 2, "it unpacks to more than the limit of 256 MiB")
}

// TestInterruptGit has a server that never answers. It sees the connection close
// only when Git's helper has ended.
func TestInterruptGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	server, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer server.Close()
	must(t, server.SetDeadline(time.Now().Add(time.Minute)))
	cmd := online(t, files{"in": strings.Replace(application("a", "path: a"), "https://git.invalid", "http://"+server.Addr().String(), 1)}, "check in")
	// A terminal would signal the helper itself, so there must be none.
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Setsid = false, true
	must(t, cmd.Start())
	connection, err := server.Accept()
	must(t, err)
	defer connection.Close()

	must(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("want exit 130, got %v", err)
	}
	must(t, connection.SetDeadline(time.Now().Add(3*time.Second)))
	if _, err := io.Copy(io.Discard, connection); os.IsTimeout(err) {
		t.Error("a child was left")
	}
}
