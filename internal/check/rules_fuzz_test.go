package check_test

import (
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/manifest/manifesttest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

const snapshotOfManyKinds = everyInTreeRule + `---
apiVersion: podtailor.dev/v1alpha1
kind: Snapshot
metadata: {name: cluster}
spec:
  kubeVersion: v1.36.3
  usageRecorded: true
  hidden: [{resource: nodes, reason: forbidden, stage: scheduler, except: [shop], advisory: true}]
  usage: [{owner: {apiVersion: apps/v1, kind: Deployment, name: a, namespace: shop}, quota: a, used: {cpu: 1}, pods: 1, containers: {app: x}}]
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: b}, spec: {hard: {pods: 9}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}, status: {used: {pods: 1}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1, globalDefault: true}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: a}
spec: {limits: {cpu: 9}, template: {metadata: {labels: {a: b}}, spec: {taints: [{key: a, effect: NoSchedule}], requirements: [{key: size, operator: Gt, values: ["2"]}]}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  validations: [{expression: "object.spec.containers.size() < 9", message: container app}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a}, spec: {policyName: a, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {a: b}}}}}
---
{apiVersion: security.openshift.io/v1, kind: SecurityContextConstraints, metadata: {name: a}, runAsUser: {type: MustRunAsRange}, fsGroup: {type: RunAsAny}, groups: [system:authenticated]}
---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: a}
spec: {applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}], match: {namespaces: [shop]}, location: "spec.containers[name: *].imagePullPolicy", parameters: {assign: {value: Always}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: a}
webhooks: [{name: a.example.com, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}], objectSelector: {matchLabels: {app: a}}}]
`

// Damaged rules are refused by their file's name, or else every pod gets a verdict,
// and none through a panic.
func FuzzRules(f *testing.F) {
	f.Add([]byte{}, "")
	f.Add([]byte{60, 0, 1, 0}, "1Gi")
	objects, err := manifest.Read("app.yaml", []byte(soundWorkloads))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, choices []byte, word string) {
		options := check.Options{Rules: []string{"rules.yaml"}}
		options.Inputs.Namespace, options.Inputs.KubeVersion = "shop", "1.36"
		text := manifesttest.Damage(snapshotOfManyKinds, choices, word)
		checker, err := check.New(workspace.New(nil).With("rules.yaml", text), options)
		var run *check.Run
		if err == nil {
			defer checker.Close()
			run, err = checker.RunApps(t.Context(), []*source.App{{Namespace: "shop", Objects: objects[:2]}})
		}
		if err != nil {
			if len(choices) == 0 || !strings.Contains(err.Error(), "rules.yaml") || strings.Contains(err.Error(), "runtime error") {
				t.Errorf("%s\nfails with %v", text, err)
			}
			return
		}
		if len(run.Pods) != 2 {
			t.Errorf("%s\ngives %d pods: %v", text, len(run.Pods), run.Result.Errors)
		}
		for _, finding := range run.Result.All() {
			if strings.Contains(finding.Message, "runtime error") {
				t.Errorf("%s\ngives %s", text, finding.Message)
			}
		}
	})
}
