package quantity

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	var content map[string]any
	if err := yaml.Unmarshal([]byte(text), &content); err != nil {
		t.Fatal(err)
	}
	return content
}

const widgetCRD = `
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              cache:
                x-kubernetes-int-or-string: true
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
              port: {x-kubernetes-int-or-string: true}
              resources:
                properties:
                  limits: {additionalProperties: {x-kubernetes-int-or-string: true}}
                  requests: {additionalProperties: {type: string}}
              template: {x-kubernetes-preserve-unknown-fields: true}
`

func TestFind(t *testing.T) {
	const widget = "apiVersion: x.dev/v1\nkind: Widget\n"
	for name, c := range map[string]struct {
		object, crd string
		want        []string
	}{
		"workload": {object: `
apiVersion: apps/v1
kind: StatefulSet
metadata: {labels: {cpu: "0.1"}}
spec:
  template:
    spec:
      containers:
      - {name: a, env: [{name: cpu, value: "0.1"}], ports: [{containerPort: 1000}], resources: {limits: {cpu: 0.1, memory: null}}}
      volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}]
  volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1Gi}}}}]`, want: []string{
			"spec.template.spec.containers[a].resources.limits.cpu cpu",
			"spec.template.spec.volumes[v].emptyDir.sizeLimit storage",
			"spec.volumeClaimTemplates[0].spec.resources.requests.storage storage"}},
		"quota": {object: "{apiVersion: v1, kind: ResourceQuota, spec: {hard: {limits.cpu: 1, pods: 2}}, status: {used: {pods: 1}}}",
			want: []string{`spec.hard["limits.cpu"] cpu`, "spec.hard.pods "}},
		"ratio": {object: "{apiVersion: v1, kind: LimitRange, spec: {limits: [{maxLimitRequestRatio: {memory: 1500m}}]}}",
			want: []string{"spec.limits[0].maxLimitRequestRatio.memory "}},
		"autoscaler": {object: "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {metrics: [{resource: {name: memory, target: {averageValue: 1Gi}}}]}}",
			want: []string{"spec.metrics[0].resource.target.averageValue memory"}},
		"ConfigMap": {object: `{apiVersion: v1, kind: ConfigMap, data: {cpu: "0.1"}}`},
		"shapes": {object: widget + `
spec:
  pod: {containers: [{name: a, resources: {requests: {cpu: 1}}}], overhead: {cpu: 1}}
  sidecarResources: {limits: {nvidia.com/gpu: 1, connections: 1000}}
  scratch: {emptyDir: {sizeLimit: 1Gi}}
  driver: {memory: 512m}
  podLabels: {limits: {cpu: "0.1"}}
  step: {resources: {limits: {cpu: "{{inputs.cpu}}"}}}
status: {resources: {limits: {cpu: 1}}}`, want: []string{
			"spec.pod.containers[a].resources.requests.cpu cpu",
			"spec.pod.overhead.cpu cpu",
			"spec.scratch.emptyDir.sizeLimit storage",
			`spec.sidecarResources.limits["nvidia.com/gpu"] nvidia.com/gpu`}},
		"schema": {crd: widgetCRD, object: widget + `
spec:
  cache: 1Gi
  port: 1000
  resources: {limits: {cpu: 1}, requests: {cpu: "1"}}
  template: {resources: {limits: {cpu: 1}}}
  pruned: {resources: {limits: {cpu: 1}}}`, want: []string{"spec.cache ", "spec.resources.limits.cpu cpu", "spec.template.resources.limits.cpu cpu"}},
		"a policy's pattern": {object: `{apiVersion: kyverno.io/v1, kind: Policy, spec: {resources: {limits: {memory: "?*"}}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			object := decode(t, c.object)
			var got []string
			for _, found := range Find(object, SchemaOf(decode(t, c.crd), object)) {
				got = append(got, fmt.Sprint(found.Path, " ", found.Resource))
			}
			if d := cmp.Diff(c.want, got); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestReview(t *testing.T) {
	const custom, builtIn = "apiVersion: x.dev/v1\nkind: X\n", "apiVersion: v1\nkind: Pod\n"
	for _, c := range []struct{ head, limits, want string }{
		{custom, "cpu: 0.1", `cpu is 0.1, which an operator reads back as 100m and may take for a change: write "100m"`},
		{custom, "memory: 1.1Gi", `memory is 1.1Gi, which an operator reads back as 1181116006400m and may take for a change: write "1181116006400m", or round it up to "1127Mi"`},
		{custom, "memory: 1181116006400m, cpu: 1", ""},
		{custom, "memory: 1gb", `memory: "1gb" is not a quantity (did you mean 1G or 1Gi?)`},
		{custom, "memory: '1000E99'", `memory: "1000E99" is too large to be a quantity`},
		{builtIn, "cpu: 0.1, memory: 2048Mi", ""},
		{builtIn, "memory: 100m", "memory is 100m, which means 0.1 bytes (did you mean 100Mi?)"},
		{builtIn, "memory: 512", "memory is 512, which means 512 bytes (did you mean 512Mi or 512Gi?)"},
		{builtIn, "cpu: 100M", "cpu is 100M, which means 100000000 cores (did you mean 100m?)"},
	} {
		got := ""
		for _, issue := range Review(decode(t, c.head+"spec: {resources: {limits: {"+c.limits+"}}}"), nil) {
			got += issue.Message[len("spec.resources.limits."):]
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.limits, got, c.want)
		}
	}
}
