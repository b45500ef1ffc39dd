package corpus

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// unpack puts this platform's archive, from the directory that `make dist`
// filled, into a new directory.
func unpack(dist string) (dir string, err error) {
	pattern := filepath.Join(dist, "podtailor_*_"+runtime.GOOS+"_"+runtime.GOARCH+".*")
	archives, _ := filepath.Glob(pattern)
	if len(archives) != 1 {
		return "", fmt.Errorf("want one archive at %s, found %q", pattern, archives)
	}
	if dir, err = os.MkdirTemp("", "podtailor-dist"); err != nil {
		return "", err
	}
	if output, err := exec.Command("tar", "-xf", archives[0], "-C", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("unpack %s: %w: %s", archives[0], err, output)
	}
	return dir, nil
}

// TestDist uses the archive with nothing else on PATH.
func TestDist(t *testing.T) {
	place(t, "PODTAILOR_DIST")
	t.Run("Kyverno", func(t *testing.T) {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("../../examples/tasks/cpu-limit")); err != nil {
			t.Fatal(err)
		}
		for _, step := range []struct {
			args, says string
			exitCode   int
		}{
			{"check", "CPU limits throttle; set a request only.", 1},
			{"fix --write", "Wrote podtailor-post-render.yaml.", 0},
			{"check --post-render podtailor-post-render.yaml", "The pod fits.", 0},
		} {
			cmd := exec.CommandContext(t.Context(), program(t, "podtailor"), strings.Fields(step.args+" gateway -f values.yaml --rules rules.yaml")...)
			cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH="}
			output, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != step.exitCode || !strings.Contains(string(output), step.says) {
				t.Fatalf("%s: want exit code %d and %q, got %v:\n%s", step.args, step.exitCode, step.says, err, output)
			}
		}
	})

	// The licences were gathered from the sources, so ask the programs.
	t.Run("licences", func(t *testing.T) {
		licences, err := os.ReadFile(filepath.Join(programs, "THIRD_PARTY_LICENSES.txt"))
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"podtailor", "podtailor-kyverno"} {
			info, err := buildinfo.ReadFile(program(t, name))
			if err != nil || len(info.Deps) == 0 {
				t.Fatalf("%s names no module: %v", name, err)
			}
			for _, module := range info.Deps {
				if module.Path == "podtailor.dev/podtailor" {
					continue
				}
				if module.Replace != nil {
					module = module.Replace
				}
				if !strings.Contains(string(licences), "\n"+module.Path+" "+module.Version) {
					t.Errorf("%s links %s %s, whose licence is missing", name, module.Path, module.Version)
				}
			}
		}
	})
}
