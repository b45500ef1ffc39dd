package gatekeeper

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/rules"
)

func scopedTo(action, point string) string {
	return constraintWith(fmt.Sprintf("enforcementAction: scoped, scopedEnforcementActions: [{action: %s, enforcementPoints: [{name: %s}]}]", action, point))
}

func TestOnlyTheWebhookRefusesWhatIsExpanded(t *testing.T) {
	const deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {}}}}"
	const expand = `{apiVersion: expansion.gatekeeper.sh/v1alpha1, kind: ExpansionTemplate, metadata: {name: pods}, spec: {enforcementAction: deny,
  applyTo: [{groups: [apps], kinds: [Deployment], versions: [v1]}], templateSource: spec.template, generatedGVK: {kind: Pod, version: v1}}}`
	for constraint, want := range map[string][]string{
		scopedTo("warn", "validation.gatekeeper.sh"): {"error [c] [Implied by pods] no pods"},
		scopedTo("deny", "audit.gatekeeper.sh"):      {"warning [c] [Implied by pods] no pods"},
		scopedTo("deny", "vap.k8s.io"):               nil,
	} {
		engine, req := setUp(t, time.Minute, deployment, expand, constraint, celTemplate(`validations: [{expression: "object.kind != 'Pod'", message: no pods}]`))
		if diff := cmp.Diff(want, validate(t, engine, req)); diff != "" {
			t.Errorf("%s: %s", constraint, diff)
		}
	}
}

func TestSnapshotShowsWhetherPoliciesAreGenerated(t *testing.T) {
	const generated = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: gatekeeper-check}}"
	_, req := setUp(t, time.Minute, pod, shop)
	for other, want := range map[string]string{generated: "error [c] never", shop: ""} {
		set := rules.New(read(t, other, celTemplate(`validations: [{expression: "false", message: never}]`), scopedTo("deny", "vap.k8s.io"))...)
		set.Snapshot = true
		engine, err := New(t.Context(), set)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(validate(t, engine, req), "\n"); got != want {
			t.Errorf("with %s: got %q, want %q", other, got, want)
		}
	}
}

func TestWebhookThatIsNotCalledIsNotCalledAgain(t *testing.T) {
	engine, req := setUp(t, time.Minute, pod, mutatorOf("Assign", "location: spec.hostPID, parameters: {assign: {value: true}}"),
		`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: g},
  webhooks: [{name: mutation.gatekeeper.sh, reinvocationPolicy: IfNeeded, objectSelector: {matchLabels: {added: later}}}]}`)
	if !engine.Mutators[0].Mutate(t.Context(), req).Skipped {
		t.Error("the webhook counts as called")
	}
}
