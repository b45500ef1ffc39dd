// Package corpus runs the built podtailor on whole charts and scenarios, and on
// recorded verdicts of a real API server. Environment variables name material
// outside the repository; without it a suite uses fixtures of our own, or skips.
package corpus

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"podtailor.dev/podtailor/internal/result"
)

// place returns the path in an environment variable, or skips the test.
func place(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s is not set", variable)
	}
	return path
}

// programs is the directory of the programs under test: that of `make build`, or
// this platform's archive from the directory in PODTAILOR_DIST, unpacked.
var programs = "../../bin"

func TestMain(m *testing.M) {
	if dist := os.Getenv("PODTAILOR_DIST"); dist != "" {
		var err error
		if programs, err = unpack(dist); err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(programs)
	}
	m.Run()
}

func program(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(programs, name))
	if err == nil {
		path, err = exec.LookPath(path)
	}
	// Looking at the program makes go test's cache depend on it.
	if err != nil {
		t.Fatalf("run `make build` first: %v", err)
	}
	return path
}

// podtailor runs the program with -o json.
func podtailor(t testing.TB, args ...string) (r result.Result, exitCode int) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program(t, "podtailor"), append(args, "-o", "json")...)
	cmd.Stderr = &stderr
	out, runErr := cmd.Output()
	if err := json.Unmarshal(out, &r); err != nil {
		t.Fatalf("podtailor %v: %v: %s", args, runErr, &stderr)
	}
	return r, cmd.ProcessState.ExitCode()
}
