package cure

import (
	"slices"
	"testing"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

const policies = `
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: sizes}, spec: {rules: [{mutate: {patchesJson6902: "- {path: /spec/containers/0/resources}"}}]}}
---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: tags}, spec: {rules: [{match: {resources: {kinds: [Pod]}}, mutate: {patchStrategicMerge: {metadata: {labels: {a: b}}}}}]}}
---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: computed}, spec: {rules: [{mutate: {patchStrategicMerge: "{{ patch }}"}}]}}
---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: pins}, spec: {rules: [{verifyImages: [{imageReferences: ["*"]}]}]}}
---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: verifies}, spec: {rules: [{verifyImages: [{mutateDigest: false}]}]}}
---
{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: digest}, spec: {rules: [{match: {resources: {kinds: [Pod]}}, validate: {pattern: {image: "*@*"}}}]}}
---
{apiVersion: policies.kyverno.io/v1, kind: MutatingPolicy, metadata: {name: hardens}, spec: {mutations: [{expression: "Object.spec{securityContext: x}"}]}}
---
{apiVersion: templates.gatekeeper.sh/v1, kind: ConstraintTemplate, metadata: {name: limits}, spec: {targets: [{rego: "not c.resources.limits"}]}}
---
{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Limits, metadata: {name: selective}, spec: {match: {labelSelector: {matchLabels: {a: c}}}}}
`

func TestWhichMutationsCouldCure(t *testing.T) {
	objects, err := manifest.Read("rules.yaml", []byte(policies))
	if err != nil {
		t.Fatal(err)
	}
	of := func(name string, severity result.Severity) result.Finding {
		o := objects[slices.IndexFunc(objects, func(o *manifest.Object) bool { return o.GetName() == name })]
		return result.Finding{Stage: stageOf(o), Severity: severity, Rule: name, Origin: o.Origin}
	}
	refusal := func(stage result.Stage, message string, causes ...string) result.Finding {
		return result.Finding{Stage: stage, Severity: result.Error, Message: message, Causes: causes}
	}
	p := New(rules.New(objects...), nil)
	for _, c := range []struct {
		refusal result.Finding
		want    []string
	}{
		{refusal(result.StageQuota, "must specify limits.cpu for: app"), []string{"sizes", "computed"}},
		{refusal(result.StageQuota, "exceeded quota: q, requested: pods=1"), nil},
		{refusal(result.StagePodSecurity, "must set securityContext.runAsNonRoot=true"), []string{"computed", "hardens"}},
		{refusal(result.StagePodSecurity, "host namespaces (hostPID=true)"), []string{"computed"}},
		{refusal(result.StageScheduler, "1 node had insufficient cpu"), []string{"sizes", "computed"}},
		{refusal(result.StageScheduler, "1 node had untolerated taint {a: b}"), []string{"computed"}},
		{refusal(result.StageValidation, "", "spec.containers[0].image: Required value"), []string{"computed", "pins"}},
		{refusal(result.StageValidation, `unknown field "spec.containers[0].resources.limit"`), nil},
		{of("digest", result.Error), []string{"computed", "pins"}},
		{of("digest", result.Warning), nil},
		{of("selective", result.Error), []string{"sizes", "tags", "computed"}},
	} {
		var got []string
		for _, name := range []string{"sizes", "tags", "computed", "pins", "verifies", "digest", "hardens"} {
			if p.Doubt([]result.Finding{of(name, result.Undecided), c.refusal}, nil)[1].Severity == result.Undecided {
				got = append(got, name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.refusal, got, c.want)
		}
	}
}
