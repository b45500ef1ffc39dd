package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const diffedObjects = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: default
      containers:
      - name: app
        image: app:1
        ports: [{containerPort: 80}]
        env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
        readinessProbe: {httpGet: {port: 80}}
        resources: {requests: {cpu: 0.1}}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: hunter2}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: NodePort, ports: [{port: 80}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  suspend: true
  template: {spec: {restartPolicy: Never, containers: [{name: app, image: app:1}]}}
---
apiVersion: diff.example.com/v1
kind: Cache
metadata: {name: hot}
spec: {resources: {limits: {memory: 2048Mi}}}
`

const diffedCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.diff.example.com}
spec:
  group: diff.example.com
  scope: Namespaced
  names: {kind: Cache, plural: caches}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

func TestAsKubectlsDiffer(t *testing.T) {
	c := sharedCluster(t)
	if _, err := exec.LookPath("kubectl"); err != nil {
		t.Skip(err)
	}
	newNamespace(t, c, "differ")
	must(t, c.Apply(t.Context(), "differ", diffedCRD+"---\n"+diffedObjects))
	home := t.TempDir()
	kubectl := func(t *testing.T, differ string, args ...string) (string, int) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "kubectl", append(args, "--kubeconfig", c.Kubeconfig, "--cache-dir", home, "-n", "differ")...)
		path := filepath.Dir(program(t, "podtailor")) + string(filepath.ListSeparator) + os.Getenv("PATH")
		cmd.Env = append(os.Environ(), "KUBECTL_EXTERNAL_DIFF="+differ, "PATH="+path)
		out, err := cmd.CombinedOutput()
		if !errors.As(err, new(*exec.ExitError)) {
			must(t, err)
		}
		return string(out), cmd.ProcessState.ExitCode()
	}

	for _, tc := range []struct {
		name, differ, old, new string
		exit                   int
		says                   string
	}{
		{"unchanged", "podtailor diff", "", "", 0, ""},
		{"respelled with plain diff", "", "2048Mi", "2Gi", 1, "+      memory: 2Gi"},
		{"respelled", "podtailor diff", "2048Mi", "2Gi", 0, ""},
		{"changed", "podtailor diff", "0.1", "0.2", 1, "~ Deployment differ/web\n  ~ spec.template.spec.containers[app].resources.requests.cpu: 100m → 200m\n"},
		{"secret", "podtailor", "hunter2", "hunter3", 1, "~ data.password: (hidden) → (hidden)"},
		{"new object", "podtailor diff --output=json", "name: hot", "name: cold", 1, `"change": "added"`},
		{"pods", "podtailor diff --pods", "replicas: 0", "replicas: 2", 1, "~ predicted Pod differ/web\n"},
		{"invalid", "podtailor diff", "2048Mi", "2gb", 2, `"2gb" is not a quantity`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			out, exit := kubectl(t, tc.differ, "diff", "-f", tempFile(t, "objects.yaml", strings.Replace(diffedObjects, tc.old, tc.new, 1)))
			if exit != tc.exit || !strings.Contains(out, tc.says) || exit == 0 && out != "" || strings.Contains(out, "hunter") {
				t.Errorf("exit %d, want %d and %q:\n%s", exit, tc.exit, tc.says, out)
			}
		})
	}

	t.Run("defaults", func(t *testing.T) {
		written := tempFile(t, "written.yaml", diffedObjects)
		text, _ := kubectl(t, "", "get", "-f", written, "-o", "yaml")
		live := tempFile(t, "live.yaml", text)
		if out := podtailor(t, "", "diff", "-n", "differ", live, written); out.exit != 1 {
			t.Errorf("without --defaults: %+v", out)
		}
		if out := podtailor(t, "", "diff", "--defaults", "-n", "differ", live, written); out.exit != 0 {
			t.Errorf("exit %d:\n%s%s", out.exit, out.stdout, out.stderr)
		}
	})
}
