// Package corpus runs the built podtailor on material that lives outside the
// repository: recorded verdicts of a real API server, and public charts. Each
// suite takes its material's place from an environment variable, and skips
// without it.
package corpus

import (
	"bytes"
	"encoding/json"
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

// podtailor runs the program that `make build` made, with -o json.
func podtailor(t testing.TB, args ...string) (r result.Result, exitCode int) {
	t.Helper()
	program, err := filepath.Abs("../../bin/podtailor")
	if err != nil {
		t.Fatal(err)
	}
	// Looking at the program makes go test's cache depend on it.
	if _, err := os.Stat(program); err != nil {
		t.Fatalf("run `make build` first: %v", err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append(args, "-o", "json")...)
	cmd.Stderr = &stderr
	out, runErr := cmd.Output()
	if err := json.Unmarshal(out, &r); err != nil {
		t.Fatalf("podtailor %v: %v: %s", args, runErr, &stderr)
	}
	return r, cmd.ProcessState.ExitCode()
}
