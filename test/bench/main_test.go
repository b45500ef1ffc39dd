// Package bench measures the built programs beside their peers, which it takes
// from PATH. Each benchmark alternates between the two in one run and reports
// the ratio, so a busy machine slows both alike.
package bench

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// program returns a program that `make build` made.
func program(b *testing.B, name string) string {
	b.Helper()
	path, err := filepath.Abs(filepath.Join("../../bin", name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		b.Fatalf("run `make build` first: %v", err)
	}
	return path
}

// peer returns a program on PATH, or skips the benchmark.
func peer(b *testing.B, name string) string {
	b.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skipf("%s is not on PATH", name)
	}
	return path
}

// cost is what one run of a command took.
type cost struct {
	elapsed, cpu time.Duration
	// peakMiB is zero where the system does not tell.
	peakMiB float64
}

// measure runs a command, which may exit with 0, 1 or 3: findings are no failure.
func measure(b *testing.B, path string, args ...string) cost {
	b.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(b.Context(), path, args...)
	// Each run starts with an empty cache, unless it names one.
	cmd.Stderr, cmd.Env = &stderr, append(os.Environ(), "XDG_CACHE_HOME="+b.TempDir())
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 && exit.ExitCode() != 3) {
		b.Fatalf("%s %v: %v: %s", path, args, err, &stderr)
	}
	return cost{elapsed: elapsed, cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMiB: peakMiB(cmd.ProcessState)}
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
