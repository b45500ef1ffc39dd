package live_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/live"
	"podtailor.dev/podtailor/internal/live/livetest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/workspace"
)

func TestStageOfReadsNoNames(t *testing.T) {
	for message, want := range map[string]result.Stage{
		`pods "kyverno-1" is forbidden: exceeded quota: gatekeeper.sh, requested: pods=1, used: pods=1, limited: pods=1`:         result.StageQuota,
		`Error creating: pods "kyverno-1" is forbidden: violates PodSecurity "baseline:latest": host namespaces`:                 result.StagePodSecurity,
		`Pod "kyverno" is invalid: spec.containers[0].name: Invalid value: "PriorityClass"`:                                      result.StageValidation,
		`pods "a" is forbidden: ValidatingAdmissionPolicy 'kyverno' with binding 'b' denied request: exceeded quota`:             result.StageVAP,
		`pods "a" is forbidden: [maximum cpu usage per Container is 1, but limit is 2, maximum memory usage per Container is 1]`: result.StageLimitRange,
		`pods "a" is forbidden: cpu max limit to request ratio per Container is 2, but provided ratio is 4.000000`:               result.StageLimitRange,
		`pods "a" is forbidden: error looking up service account kyverno/a: serviceaccount "a" not found`:                        result.StageServiceAccount,
		`pods "a" is forbidden: no PriorityClass with name kyverno was found`:                                                    result.StagePriority,
		`pods "a" is forbidden: pod rejected: RuntimeClass "kyverno" not found`:                                                  result.StageRuntimeClass,
		`admission webhook "validation.gatekeeper.sh" denied the request: [a] pod kyverno is not allowed`:                        result.StageGatekeeper,
		`admission webhook "validate.kyverno.svc-fail" denied the request: ` + "\n\nresource Pod/a/gatekeeper.sh was blocked":    result.StageKyverno,
		`admission webhook "other.example.com" denied the request: pod "kyverno" is forbidden: exceeded quota: a`:                result.StageServer,
	} {
		if got := live.StageOf(message); got != want {
			t.Errorf("%s: got %s, want %s", message, got, want)
		}
	}
}

func TestExplainsMatchesEveryPolicyByName(t *testing.T) {
	const kyverno = "admission webhook \"validate.kyverno.svc-fail\" denied the request: \n\nresource Pod/a/b was blocked due to the following policies \n\nlimits:\n  check: 'no'\n"
	const gatekeeper = `admission webhook "validation.gatekeeper.sh" denied the request: [limits] container <a> has none`
	for message, want := range map[string]bool{kyverno: true, kyverno + "labels:\n  check: 'no'\n": false, gatekeeper: true, gatekeeper + "\n[labels] it has none": false} {
		refusal := live.Refusal(message)
		if got := live.Explains([]result.Finding{{Stage: refusal.Stage, Severity: result.Error, Rule: "limits"}}, refusal); got != want {
			t.Errorf("%s: got %t", message, got)
		}
	}
}

func TestARefusalIsDroppedOnlyIfItWasPredicted(t *testing.T) {
	const predicted = `pods "web" is forbidden: failed quota: team: must specify requests.cpu for: app`
	const other = `pods "web" is forbidden: failed quota: memory: must specify limits.memory for: agent`
	for refusal, want := range map[string][]string{predicted: {predicted}, other: {other, predicted}} {
		client := livetest.Connect(t, `{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: default}, spec: {hard: {requests.cpu: "1"}}}`, refusal)
		snapshot, err := client.Snapshot(t.Context(), live.NoUse)
		must(t, err)
		set, err := snapshot.Rules()
		must(t, err)
		files := workspace.New(strings.NewReader(`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: app}]}}`))
		checker, err := check.New(files, check.Options{Live: set, Inputs: discover.Options{Inputs: []string{"-"}}})
		must(t, err)
		run, err := checker.Run(t.Context(), files)
		must(t, err)
		must(t, client.DryRun(t.Context(), run))
		checker.Close()
		var got []string
		for _, f := range run.Result.Pods[0].Findings {
			got = append(got, f.Message)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASnapshotHoldsOnlyHowArgoCDRenders(t *testing.T) {
	snapshot, err := livetest.Connect(t, `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: argocd-repo-server, namespace: default},
  spec: {template: {spec: {containers: [{name: server, image: "argocd:v3.1.0", args: [--password=hunter2], env: [{name: A, value: hunter2}]}]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: default}, data: {kustomize.buildOptions: --enable-helm, dex.config: hunter2}}`, "").Snapshot(t.Context(), live.NoUse)
	must(t, err)
	var text strings.Builder
	must(t, snapshot.Write(&text))
	if got := text.String(); !strings.Contains(got, "argocd:v3.1.0") || !strings.Contains(got, "--enable-helm") || strings.Contains(got, "hunter2") {
		t.Error(got)
	}
}
