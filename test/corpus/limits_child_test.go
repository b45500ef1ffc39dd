//go:build linux

package corpus

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// files maps names to contents.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// capped prepares the built program to run among the files, with 1.5 GiB of memory
// and a minute of CPU time, or whatever else the shell command before it sets.
func capped(t *testing.T, in files, before, args string) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	for name, content := range in {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-ec", "ulimit -d 1572864\nulimit -t 60\n"+before+"\nexec \"$0\" "+args+" --offline", program(t, "podtailor"))
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir(), "GOMAXPROCS=2", "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// refuses requires an exit code and a message, within ten seconds of CPU time.
func refuses(t *testing.T, in files, args string, exit int, want string) {
	t.Helper()
	expect(t, capped(t, in, "ulimit -t 10", cmp.Or(args, "check in")), cmp.Or(exit, 2), want)
}

func expect(t *testing.T, cmd *exec.Cmd, exit int, want string) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit || !strings.Contains(string(out), want) {
		t.Fatalf("want exit %d and %q, got %v:\n%.1500s", exit, want, err, out)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	t.Logf("%.2f s of CPU, %d MiB", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), usage.Maxrss>>10)
	return string(out)
}
