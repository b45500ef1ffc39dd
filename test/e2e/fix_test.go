package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

const fixQuota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: '8', requests.memory: 8Gi, limits.memory: 16Gi}}}"

// fixChart has a container with a value for its resources, and one without.
var fixChart = map[string]string{
	"Chart.yaml":  "{apiVersion: v2, name: web, version: 1.0.0}",
	"values.yaml": "resources: {}\ntolerations: []\nproxy: false\n",
	"templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {pool: web}
      tolerations: {{ toJson .Values.tolerations }}
      containers:
      - {name: app, image: app, resources: {{ toJson .Values.resources }}}
      {{- if .Values.proxy }}
      - {name: proxy, image: proxy}
      {{- end }}
`,
}

// Each release is deployed and seen to be stuck, then fixed, rendered by the
// real helm, deployed again, and seen to get its pods.
func TestFixedWorkloadsAreAdmitted(t *testing.T) {
	c := installWebhook(t, cluster.Options{ControllerManager: true})
	c.release.Start()
	helm, chart := isolatedHelm(t), t.TempDir()
	must(t, os.Mkdir(filepath.Join(chart, "templates"), 0o700))
	for name, text := range fixChart {
		must(t, os.WriteFile(filepath.Join(chart, name), []byte(text), 0o600))
	}
	const node = `{apiVersion: v1, kind: Node, metadata: {name: web-1, labels: {pool: web}}, spec: {taints: [{key: web, effect: NoSchedule}]},
status: {allocatable: {cpu: "64", memory: 256Gi, pods: "110"}}}`
	const banLimits = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: no-cpu-limits}, spec: {
matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]},
validations: [{expression: "object.metadata.namespace != 'forbidden' || object.spec.containers.all(c, !c.?resources.?limits.?cpu.hasValue())", message: no CPU limits}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: no-cpu-limits}, spec: {policyName: no-cpu-limits, validationActions: [Deny]}}`

	for _, test := range []struct {
		namespace, rules, values, refusal string
		route                             result.Route
	}{
		{"quota", fixQuota, "", "must specify limits.memory for: app", result.RouteValue},
		{"profile", fixQuota, "proxy: true", "must specify limits.memory for: app,proxy", result.RouteProfile},
		{"bounds", "{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, max: {memory: 1Gi}, maxLimitRequestRatio: {memory: '3'}}]}}",
			"resources: {requests: {memory: 64Mi}, limits: {memory: 4Gi}}", "maximum memory usage per Container is 1Gi", result.RouteValue},
		{"defaulted", "{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}",
			"resources: {requests: {cpu: '1'}}", "must be less than or equal to cpu limit", result.RouteValue},
		{"forbidden", banLimits, "resources: {limits: {cpu: '1'}}", "no CPU limits", result.RouteValue},
	} {
		t.Run(test.namespace, func(t *testing.T) {
			namespace, values := test.namespace, tempFile(t, "values.yaml", test.values+"\n")
			deploy := func() {
				rendered, err := helm("template", chart, "-f", values)
				must(t, err)
				must(t, c.Apply(t.Context(), namespace, rendered))
			}
			newNamespace(t, c.Cluster, namespace)
			must(t, c.Apply(t.Context(), namespace, test.rules))
			must(t, c.AwaitPolicies(t.Context()))
			if strings.Contains(test.rules, "ResourceQuota") {
				c.eventually(t, "must specify", func() string { return c.dryRun(t, namespace, plainPod) })
			}
			deploy()
			c.eventually(t, test.refusal, func() string { return c.stuck(t, namespace) })

			r, exit := podtailorJSON(t, "", "fix", chart, "-n", namespace, "-f", values, "--write", "--accept-guesses", "--out", t.TempDir(),
				"--kube-version", "1.34", "--rules", tempFile(t, "rules.yaml", test.rules+"\n---\n"+node))
			i := slices.IndexFunc(r.Fixes, func(fix result.Fix) bool { return fix.Route == test.route })
			if exit != 0 || i < 0 {
				t.Fatalf("exit %d: %s", exit, asJSON(t, r.Fixing))
			}
			if test.route == result.RouteProfile {
				profiles, err := os.ReadFile(r.Fixes[i].File)
				must(t, err)
				must(t, c.Apply(t.Context(), namespace, string(profiles)))
			}
			deploy()
			wants := []string{"2 pods: ", `"key":"web"`}
			for _, container := range r.Pods[0].Containers {
				wants = append(wants, `"resources":`+asJSON(t, container.Resources))
			}
			for _, want := range wants {
				c.eventually(t, want, func() string { return c.storedPods(t, namespace) })
			}
		})
	}
}
