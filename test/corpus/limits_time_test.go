//go:build linux

package corpus

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const slowTemplate = `{{ $text := repeat 30000000 "a" }}{{ range 1000000 }}{{ if contains "ab" $text }}{{ end }}{{ end }}`

const slowRego = `apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: slow}
spec:
  crd: {spec: {names: {kind: Slow}}}
  targets:
  - target: admission.k8s.gatekeeper.sh
    rego: |
      package slow
      violation[{"msg": "never"}] { r := numbers.range(1, 5000); r[_] + r[_] + r[_] == 0 }
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Slow, metadata: {name: slow}}
`

func slowKyverno() string {
	each := "{list: '`[" + strings.Repeat("1,", 999) + "1]`', "
	return "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: slow}, spec: {validationFailureAction: Enforce, rules: [{name: r, " +
		"match: {any: [{resources: {kinds: [Pod]}}]}, validate: {message: m, foreach: [" + each + "foreach: [" + each + "foreach: [" + each +
		"deny: {conditions: {any: [{key: 1, operator: Equals, value: 2}]}}}]}]}]}}]}}"
}

func TestLimitsOfTime(t *testing.T) {
	place(t, "PODTAILOR_SLOW") // These take as long as the limits, 45 seconds.
	t.Run("render", func(t *testing.T) {
		expect(t, capped(t, chartWith(slowTemplate), "", "check in"), 2, "rendering passed the limit of 30s")
	})
	t.Run("Gatekeeper", func(t *testing.T) {
		expect(t, capped(t, files{"in": plainPod, "r": slowRego}, "", "check in --rules r"), 3, "5s")
	})
	t.Run("Kyverno", func(t *testing.T) {
		expect(t, capped(t, files{"in": plainPod, "r": slowKyverno()}, "", "check in --rules r"), 3, "10s")
	})
}

func TestInterrupt(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		args  string
	}{
		"standard input": {nil, "check -"},
		"render":         {chartWith(slowTemplate), "check in"},
		"Jsonnet":        {jsonnetApp("local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(60)"), "check in"},
		"Gatekeeper":     {files{"in": plainPod, "r": slowRego}, "check in --rules r"},
		"Kyverno":        {files{"in": plainPod, "r": slowKyverno()}, "check in --rules r"},
	} {
		t.Run(name, func(t *testing.T) {
			// The config is a pipe, so that opening it tells that the program is up.
			cmd := capped(t, c.files, "ulimit -t 4", c.args+" --config config")
			config := filepath.Join(cmd.Dir, "config")
			must(t, syscall.Mkfifo(config, 0o600))
			_, err := cmd.StdinPipe()
			must(t, errors.Join(err, cmd.Start()))
			must(t, os.WriteFile(config, []byte("version: 1"), 0o600))
			time.Sleep(time.Second)

			// A terminal would signal the children too. Here podtailor must end them.
			must(t, cmd.Process.Signal(os.Interrupt))
			defer time.AfterFunc(3*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("want exit 130, got %v", err)
			}
			if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
				t.Error("a child was left")
			}
		})
	}
}
