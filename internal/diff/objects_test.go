package diff

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

func compare(t *testing.T, before, after string) (*Report, error) {
	t.Helper()
	a, err := manifest.Read("a.yaml", []byte(before))
	if err != nil {
		t.Fatal(err)
	}
	b, err := manifest.Read("b.yaml", []byte(after))
	if err != nil {
		t.Fatal(err)
	}
	return Objects(a, b, Options{})
}

func pod(spec string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: " + spec + "\n"
}

func custom(spec string) string {
	return "apiVersion: x.dev/v1\nkind: X\nmetadata: {name: p}\nspec: " + spec + "\n"
}

func secretWith(body string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n" + body + "\n"
}

const crd = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: xs.x.dev}
spec:
  group: x.dev
  names: {kind: X}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              size: {x-kubernetes-int-or-string: true, pattern: '^\d+(([KMGTPE]i)|[numkMGTPE])?$'}
              zones: {type: array, x-kubernetes-list-type: set}
              peers: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}
`

func TestSameMeaning(t *testing.T) {
	for name, sides := range map[string][2]string{
		"quantities": {
			pod(`{containers: [{name: a, resources: {limits: {cpu: 0.1, memory: 2048Mi}}}], volumes: [{name: v, emptyDir: {sizeLimit: 1e9}}]}`),
			pod(`{containers: [{name: a, resources: {limits: {cpu: 100m, memory: 2Gi}}}], volumes: [{name: v, emptyDir: {sizeLimit: 1G}}]}`)},
		"merge keys": {
			pod(`{containers: [{name: a, env: [{name: A}, {name: B}], ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}, {name: b}], tolerations: [{key: a}, {key: b}]}`),
			pod(`{containers: [{name: b}, {name: a, env: [{name: B}, {name: A}], ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]}], tolerations: [{key: b}, {key: a}]}`)},
		"unset": {pod(`{containers: [{name: a, resources: {limits: {}}, args: []}], hostNetwork: false, affinity: null}`), pod(`{containers: [{name: a}]}`)},
		"server-set": {pod("{}"), `{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Running"}, "metadata": {"name": "p", "namespace": "default",
			"uid": "u", "generation": 2, "managedFields": [{}], "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "{}"}}}`},
		"order of objects": {pod("{}") + "---\n" + custom("{}"), custom("{}") + "---\n" + pod("{}")},
		"stringData":       {secretWith("stringData: {k: hunter2}"), secretWith("data: {k: aHVudGVyMg==}")},
		"shape":            {custom(`{l: [{resources: {limits: {cpu: 1000m}}}, 1]}`), custom(`{l: [{resources: {limits: {cpu: 1}}}, 1.0]}`)},
		"schema":           {custom(`{size: 1024Mi, zones: [a, b], peers: [{id: 1}, {id: 2}]}`) + crd, custom(`{size: 1Gi, zones: [b, a], peers: [{id: 2}, {id: 1}]}`) + crd},
	} {
		t.Run(name, func(t *testing.T) {
			if report, err := compare(t, sides[0], sides[1]); err != nil || report.Differs() {
				t.Errorf("got %+v, %v", report, err)
			}
		})
	}
}

func TestDifferences(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"quantity": {pod(`{overhead: {cpu: 0.1}}`), pod(`{overhead: {cpu: 101m}}`), "~ spec.overhead.cpu: 0.1 → 101m"},
		"text that looks like a quantity": {
			pod(`{containers: [{name: a, env: [{name: R, value: "0.1"}]}]}`), pod(`{containers: [{name: a, env: [{name: R, value: 100m}]}]}`),
			`~ spec.containers[a].env[R].value: "0.1" → 100m`},
		"init order": {pod(`{initContainers: [{name: a}, {name: b}]}`), pod(`{initContainers: [{name: b}, {name: a}]}`), "~ spec.initContainers: order a, b → b, a"},
		"variables that refer": {
			custom(`{env: [{name: A}, {name: B, value: $(A)}]}`), custom(`{env: [{name: B, value: $(A)}, {name: A}]}`), "~ spec.env: order A, B → B, A"},
		"new container": {pod(`{containers: [{name: a}]}`), pod(`{containers: [{name: b, image: i}, {name: a}]}`), "+ spec.containers[b]:\n  +   image: i\n  +   name: b"},
		"one argument":  {custom(`{args: [a, b]}`), custom(`{args: [c, a, b]}`), "+ spec.args[0]: c"},
		"empty but set": {pod(`{volumes: [{name: v}], automountServiceAccountToken: false}`), pod(`{volumes: [{name: v, emptyDir: {}}]}`), "- spec.automountServiceAccountToken: false\n  + spec.volumes[v].emptyDir: {}"},
		"lines":         {custom(`{t: "a\nb\nc"}`), custom(`{t: "a\n\e[2J\nc"}`), "~ spec.t:\n    -   2  b\n    +   2  \\x1b[2J"},
		"null":          {custom(`{a: null}`), custom(`{}`), "- spec.a: null"},
		"secret":        {secretWith("stringData: {k: hunter2}"), secretWith("stringData: {k: hunter3}"), "~ data.k: (hidden) → (hidden)"},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := compare(t, c.before, c.after)
			if err != nil {
				t.Fatal(err)
			}
			var text strings.Builder
			_ = report.Text(&text, false)
			_, got, _ := strings.Cut(text.String(), "   b.yaml:1\n")
			if d := cmp.Diff("  "+c.want+"\n\n1 object differs.\n", got); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestSecretsNeverShow(t *testing.T) {
	for _, after := range []string{
		secretWith("stringData: {k: hunter2}"),
		secretWith("stringData: hunter2\ndata: [hunter2]"),
		secretWith("data: {k: {deep: hunter2}}"),
		"apiVersion: v1\nkind: Secret\nmetadata: {name: s, annotations: {original: '{\"k\": \"hunter2\"}'}}",
		custom("{objects: [{kind: Secret, stringData: {k: hunter2}}]}"),
	} {
		report, err := compare(t, "", after)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		_, _ = report.Text(&out, false), report.JSON(&out)
		if text := out.String(); strings.Contains(text, "hunter2") || strings.Contains(text, "aHVudGVy") || !strings.Contains(text, hidden) {
			t.Errorf("output:\n%s", text)
		}
	}
}

func TestInvalidQuantity(t *testing.T) {
	for value, cause := range map[string]string{
		"2gb":         `"2gb" is not a quantity (did you mean 2G or 2Gi?)`,
		"1e999999999": `"1e999999999" has an exponent past the limit of 99`,
	} {
		_, err := compare(t, "", pod("\n  overhead:\n    memory: "+value))
		if want := "b.yaml:6: Pod p: spec.overhead.memory: " + cause; err == nil || err.Error() != want {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestReadTakesKubectlsFiles(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"v1.Pod.default.p": pod("{}"), "v1.Pod.default.new": "", "values.yaml": "a: 1", "README": ": ["} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if objects, err := Read(workspace.New(nil), dir); err != nil || len(objects) != 1 {
		t.Errorf("got %d objects, %v", len(objects), err)
	}
}
