// Package e2e tests the built programs against a real control plane. Every test
// skips unless $KUBEBUILDER_ASSETS names the directory of its programs.
package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

var shared struct {
	once    sync.Once
	cluster *cluster.Cluster
	err     error
}

func TestMain(m *testing.M) {
	code := m.Run()
	if shared.cluster != nil {
		if err := shared.cluster.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

func skipWithoutAssets(t *testing.T) {
	t.Helper()
	if os.Getenv(cluster.AssetsVariable) == "" {
		t.Skipf("$%s is not set; run make e2e", cluster.AssetsVariable)
	}
}

// sharedCluster is started on first use, with controllers and a scheduler. A
// test keeps to namespaces of its own there. One that adds Nodes, or anything
// else that acts on every namespace, needs ownCluster.
func sharedCluster(t *testing.T) *cluster.Cluster {
	t.Helper()
	skipWithoutAssets(t)
	shared.once.Do(func() {
		shared.cluster, shared.err = cluster.Start(context.Background(), cluster.Options{ControllerManager: true, Scheduler: true})
	})
	must(t, shared.err)
	return shared.cluster
}

// ownCluster starts a cluster that stops when the test ends.
func ownCluster(t *testing.T, options cluster.Options) *cluster.Cluster {
	t.Helper()
	skipWithoutAssets(t)
	c, err := cluster.Start(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, c.Stop()) })
	return c
}

// newNamespace makes a namespace in which pods can be created at once.
func newNamespace(t *testing.T, c *cluster.Cluster, name string) {
	t.Helper()
	must(t, c.Apply(t.Context(), "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}"))
	must(t, c.Apply(t.Context(), name, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"))
}

// program is the path of a built program in $PODTAILOR_BIN, by default ../../bin.
func program(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("PODTAILOR_BIN"), "../../bin"), name))
	must(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run make build", err)
	}
	return path
}

// output is what a run of podtailor left behind.
type output struct {
	stdout, stderr string
	exit           int
}

// podtailor runs the program. A command that reads a cluster gets kubeconfig,
// and never the one of whoever runs the tests; it may be empty for the others.
func podtailor(t *testing.T, kubeconfig string, args ...string) output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program(t, "podtailor"), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+cmp.Or(kubeconfig, os.DevNull), "KUBERNETES_SERVICE_HOST=")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// podtailorJSON runs the program with -o json. Exit 2 fails the test.
func podtailorJSON(t *testing.T, kubeconfig string, args ...string) (found result.Result, exit int) {
	t.Helper()
	out := podtailor(t, kubeconfig, append(args[:len(args):len(args)], "-o", "json")...)
	if err := json.Unmarshal([]byte(out.stdout), &found); err != nil || out.exit == 2 {
		t.Fatalf("podtailor %s: exit %d (%v)\n%s%s", strings.Join(args, " "), out.exit, err, out.stderr, strings.Join(found.Errors, "\n"))
	}
	return found, out.exit
}

// tempFile writes a file that is removed when the test ends, and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
