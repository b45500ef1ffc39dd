//go:build unix

package kyverno

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/version"
)

const enforced = `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: p}
spec:
  rules:
  - name: r
    validate: {failureAction: Enforce, deny: {}}
`

// install puts a shell script on PATH as podtailor-kyverno, and returns its folder.
func install(t *testing.T, script ...string) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if len(script) > 0 {
		text := "#!/bin/sh\ncd '" + dir + "'\n" + strings.Join(script, "\n") + "\n"
		if err := os.WriteFile(filepath.Join(dir, program), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func greeting() string {
	return fmt.Sprintf(`echo '{"protocol": %d, "version": %q}'`, wire.Protocol, version.String())
}

// reply reads one message and answers it.
func reply(answer string) string { return "read -r line; echo '" + answer + "'" }

const untilClosed = "read -r line"

func setOf(t *testing.T, documents ...string) *rules.Set {
	t.Helper()
	objects, err := manifest.Read("rules.yaml", []byte(strings.Join(documents, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return rules.New(objects...)
}

func started(t *testing.T, documents ...string) (admit.Engine, *admit.Request) {
	t.Helper()
	engine, err := new(Spare).New(t.Context(), setOf(t, documents...))
	if err != nil {
		t.Fatal(err)
	}
	if engine.Close != nil {
		t.Cleanup(engine.Close)
	}
	pod := setOf(t, "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app}]}}").All()[0]
	return engine, &admit.Request{Object: &pod.Unstructured, Pod: &corev1.Pod{}, Namespace: request.UnknownNamespace("shop")}
}

func said(severity result.Severity, message string, containers ...string) result.Finding {
	var violations []result.Violation
	for _, name := range containers {
		violations = append(violations, result.Violation{Reason: result.Denied, Container: name, Detail: message})
	}
	return result.Finding{
		Violations: violations, Stage: result.StageKyverno, Severity: severity, Rule: "p", Message: message,
		Containers: containers, Origin: result.Origin{File: "rules.yaml", Line: 1},
	}
}

func TestNothingPassesWithoutAWorkingChild(t *testing.T) {
	loaded := reply(`{"steps": ["validate"]}`)
	for name, c := range map[string]struct {
		script []string
		want   string
	}{
		"missing":                    {nil, "podtailor-kyverno is needed for Kyverno policies and was not found" + advice},
		"dies at once":               {[]string{"exit 7"}, "podtailor-kyverno stopped before it had answered (exit status 7)"},
		"dies later":                 {[]string{greeting(), loaded, "read -r line; exit 9"}, "podtailor-kyverno stopped before it had answered (exit status 9)"},
		"talks nonsense":             {[]string{"echo hello", untilClosed}, errUnreadable.Error()},
		"answers what was not asked": {[]string{greeting(), loaded, reply(`{"id": 99}`), untilClosed}, errUnreadable.Error()},
		"other version": {
			[]string{`echo '{"protocol": 1, "version": "v0.0.1"}'`, untilClosed},
			fmt.Sprintf(`podtailor-kyverno is version "v0.0.1" (protocol 1), but podtailor is version %q (protocol %d)`, version.String(), wire.Protocol) + advice,
		},
	} {
		t.Run(name, func(t *testing.T) {
			install(t, c.script...)
			engine, req := started(t, enforced)
			if diff := cmp.Diff([]result.Finding{said(result.Undecided, c.want)}, engine.Validators[0].Validate(t.Context(), req).Findings); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAuditIsNeverUndecided(t *testing.T) {
	install(t)
	engine, req := started(t, strings.Replace(enforced, "Enforce", "Audit", 1))
	want := admit.Outcome{Assumptions: []string{"Kyverno's audit policies were not run: podtailor-kyverno is needed for Kyverno policies and was not found" + advice}}
	if diff := cmp.Diff(want, engine.Validators[0].Validate(t.Context(), req)); diff != "" {
		t.Error(diff)
	}
}

func TestAnswersBecomeFindingsAndAreKept(t *testing.T) {
	install(t, greeting(), reply(`{"steps": ["validate", "mutate"]}`),
		reply(`{"id": 1, "object": {"replicas": 2}, "changedBy": [0]}`),
		reply(`{"id": 2, "findings": [{"severity": "error", "message": "r: failed at path /spec/containers/0/"}, {"severity": "undecided", "message": "r ", "unknownNamespace": true, "hint": "add it"}]}`),
		untilClosed)
	engine, req := started(t, enforced)
	// The script answers each step once.
	for range 2 {
		mutation := engine.Mutators[0].Mutate(t.Context(), req)
		if diff := cmp.Diff(admit.Mutation{Object: map[string]any{"replicas": int64(2)}, By: "Kyverno p", Rule: result.RuleRef{Stage: result.StageKyverno, Name: "p", Origin: result.Origin{File: "rules.yaml", Line: 1}}}, mutation); diff != "" {
			t.Error(diff)
		}
		want := []result.Finding{
			said(result.Error, "r: failed at path /spec/containers/0/", "app"),
			said(result.Undecided, `r depends on the labels of namespace "shop", which is not among the rules`),
		}
		want[1].Hint = "add it"
		if diff := cmp.Diff(want, engine.Validators[0].Validate(t.Context(), req).Findings); diff != "" {
			t.Error(diff)
		}
	}
	if got, want := engine.Mutators[0].Hook(), (admit.Hook{Phase: admit.Webhook, Configuration: "kyverno-resource-mutating-webhook-cfg", Reinvoke: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRefusedPolicyNamesItsLine(t *testing.T) {
	install(t, greeting(), reply(`{"refusal": {"index": 0, "message": "path: spec.rules[0].validate..: wrong"}}`), untilClosed)
	_, err := new(Spare).New(t.Context(), setOf(t, enforced))
	if got, want := fmt.Sprint(err), "rules.yaml:7: ClusterPolicy p: path: spec.rules[0].validate..: wrong"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSecretValuesAreNotSent(t *testing.T) {
	dir := install(t, greeting(), `read -r line; echo "$line" > load; echo '{}'`, untilClosed)
	started(t, strings.Replace(enforced, "deny: {}", "cel: {paramKind: {apiVersion: v1, kind: Secret}}", 1),
		"{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}")
	load, err := os.ReadFile(filepath.Join(dir, "load"))
	if err != nil || !strings.Contains(string(load), `"password":""`) || strings.Contains(string(load), "hunter2") {
		t.Errorf("got %s, %v", load, err)
	}
}

func TestConfigIsFoundUnderAnyName(t *testing.T) {
	load, err := newLoad(setOf(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: policy-engine}, data: {resourceFilters: "[Pod,ci,*]"}}`), nil, nil)
	if got := load.Config["resourceFilters"]; err != nil || got != "[Pod,ci,*]" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNoChildWithoutAdmissionPolicies(t *testing.T) {
	install(t, "exit 1")
	if engine, _ := started(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"); engine.Validators != nil || engine.Close != nil {
		t.Errorf("got %+v", engine)
	}
	engine, req := started(t, "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {rules: [{name: r, generate: {kind: ResourceQuota}}]}}")
	want := admit.Outcome{Assumptions: []string{`Kyverno policy "p" generates a ResourceQuota, which counts only if it is among the rules`}}
	if diff := cmp.Diff(want, engine.Validators[0].Validate(t.Context(), req)); diff != "" || engine.Close != nil {
		t.Errorf("a child was started, or: %s", diff)
	}
}

func TestSpareServesTheFirstEngine(t *testing.T) {
	dir := install(t, "echo started >> log", greeting(), reply("{}"), untilClosed)
	set := setOf(t, enforced)
	spare := Prestart(set)
	defer spare.Close()
	for _, want := range []string{"started\n", "started\nstarted\n"} {
		engine, err := spare.New(t.Context(), set)
		if err != nil {
			t.Fatal(err)
		}
		engine.Close()
		if log, _ := os.ReadFile(filepath.Join(dir, "log")); string(log) != want {
			t.Errorf("got %q, want %q", log, want)
		}
	}
}
