package corpus

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// TestAction runs the last step of action.yml without the commands that Bash 3.2,
// the shell of macOS, lacks.
func TestAction(t *testing.T) {
	type step struct{ Uses, Run string }
	var action struct{ Runs struct{ Steps []step } }
	data, err := os.ReadFile("../../action.yml")
	if err = errors.Join(err, yaml.Unmarshal(data, &action)); err != nil {
		t.Fatal(err)
	}
	steps := action.Runs.Steps
	last := len(steps) - 1
	// actions/cache itself would save only after a job that passed.
	if !slices.ContainsFunc(steps[:last], func(s step) bool { return strings.HasPrefix(s.Uses, "actions/cache/save@") }) {
		t.Error("no step saves the programs before the check can fail")
	}

	dir, temp := t.TempDir(), t.TempDir()
	bin := filepath.Join(temp, "podtailor", "bin")
	if err := errors.Join(os.MkdirAll(bin, 0o700), os.Symlink(program(t, "podtailor"), filepath.Join(bin, "podtailor"))); err != nil {
		t.Fatal(err)
	}
	const odd = "a $pod; *.yaml"
	writeFile(t, dir, odd, []byte("{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c}]}}"))
	writeFile(t, dir, ".podtailor.yaml", []byte("inputs: [.]"))
	for _, c := range []struct {
		args, sarif, want string
		exitCode          int
	}{
		{args: odd + "\n\n--namespace=shop\n", want: "shop/web", exitCode: 1},
		{args: "", want: "::error file=", exitCode: 1},
		{args: odd, sarif: "new/out.sarif", want: `"level": "error"`, exitCode: 1},
		{args: "--no-such-flag", sarif: "none.sarif", want: "unknown flag", exitCode: 2},
	} {
		cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", "enable -n mapfile readarray 2>/dev/null || true\n"+steps[last].Run)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "BASH_COMPAT=32", "RUNNER_TEMP="+temp, "ARGS="+c.args, "SINCE=", "SARIF="+c.sarif)
		out, err := cmd.CombinedOutput()
		if log, err := os.ReadFile(filepath.Join(dir, c.sarif)); err == nil {
			out = log
		}
		if cmd.ProcessState.ExitCode() != c.exitCode || !strings.Contains(string(out), c.want) {
			t.Errorf("%+v: got %v and %s", c, err, out)
		}
	}
}
