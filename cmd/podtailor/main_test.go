package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite expected output and generated pages")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"podtailor": main})
}

// TestScripts runs testdata/script: one file a scenario, with its command,
// input and output.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir+"/.home")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "unescape": unescape, "with-kyverno": withKyverno},
	})
}

// exits runs a program and requires its exit code: exits CODE PROGRAM ARG...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// withKyverno has the rest of a script run the podtailor that was built with the
// podtailor-kyverno on PATH, since each takes only the other's version.
func withKyverno(ts *testscript.TestScript, _ bool, _ []string) {
	kyverno, err := exec.LookPath("podtailor-kyverno")
	ts.Check(err)
	ts.Setenv("PATH", filepath.Dir(kyverno)+string(filepath.ListSeparator)+ts.Getenv("PATH"))
}

// unescape writes a file that a script cannot hold: unescape FILE 'TEXT\r\n'
func unescape(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}
