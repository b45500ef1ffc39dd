package postrender_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/postrender"
	"podtailor.dev/podtailor/internal/workspace"
)

const noLimit = `apiVersion: podtailor.dev/v1alpha1
kind: PodProfile
metadata: {name: p}
spec:
  containers: [{name: "*", remove: [limits.cpu]}]
`

func load(profiles string) (*postrender.Renderer, error) {
	return postrender.Load(workspace.New(nil).With("p.yaml", []byte(profiles)), []string{"p.yaml"})
}

func render(t testing.TB, profiles, input string, opts postrender.Options) (output, warnings string, err error) {
	t.Helper()
	r, err := load(profiles)
	if err != nil {
		t.Fatal(err)
	}
	out, said, err := r.Stream([]byte(input), opts)
	return string(out), strings.Join(said, "\n"), err
}

const others = `# Source: chart/templates/settings.yaml
apiVersion: v1
kind:   ConfigMap
metadata: {name: "settings"}   # odd spacing
data: {limits: "0.10", latin: caf` + "\xe9" + `}
--- # nothing here
---
just: values
---
apiVersion: v1
kind: Pod
metadata: {name: elsewhere, namespace: other}
spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}
`

const hook = `---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      containers:
      - name: migrate # runs once
        resources:
          limits:
            cpu: 500m
            memory: 1024Mi
          requests:
            cpu: 0.1
`

var recorded = regexp.MustCompile(`    metadata:\r?\n      annotations:\r?\n        podtailor.dev/changes: .*\n`)

func TestOnlyWhatChangesIsRewritten(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"plain": func(s string) string { return s },
		"CRLF":  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		input := others + hook + "---\n" + others
		got, warnings, err := render(t, noLimit, save(input), postrender.Options{})
		if err != nil || warnings != "" || !recorded.MatchString(got) {
			t.Fatalf("%s: %v, %q\n%s", name, err, warnings, got)
		}
		if diff := cmp.Diff(save(strings.Replace(input, "            cpu: 500m\n", "", 1)), recorded.ReplaceAllString(got, "")); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		if again, _, _ := render(t, noLimit, got, postrender.Options{}); again != got {
			t.Errorf("%s: a second run changed it:\n%s", name, cmp.Diff(got, again))
		}
	}
}

func TestStreamAgreesWithObject(t *testing.T) {
	const pod = `{"spec": {"containers": [{"name": "app", "resources": {"limits": {"cpu": 1}}}]}}`
	object := func(apiVersion, kind, spec string) string {
		return fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"name": "w"}, "spec": %s}`, apiVersion, kind, spec)
	}
	workloads := []string{
		`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "w"}, ` + pod[1:],
		object("v1", "ReplicationController", `{"template": `+pod+`}`),
		object("batch/v1", "CronJob", `{"jobTemplate": {"spec": {"template": `+pod+`}}}`),
	}
	for _, kind := range []string{"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"} {
		workloads = append(workloads, object("apps/v1", kind, `{"template": `+pod+`}`))
	}
	list := func(items ...string) string {
		return `{"apiVersion": "v1", "kind": "List", "items": [` + strings.Join(items, ",") + "]}"
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(workloads, "\n---\n"))
	r, _ := load(noLimit)
	for name, input := range map[string]string{
		"YAML": "---\n# first\n" + strings.Join(workloads, "\n---\n"), "JSON": strings.Join(workloads, "\n") + "\n", "UTF-16": utf16,
		"CR": strings.Join(workloads, "\r---\r"), "BOM": "\ufeff" + strings.Join(workloads, "\n---\n"),
		"JSON with BOM": "\ufeff" + strings.Join(workloads, ""), "List": list(workloads[0], list(), list(workloads[1:]...)),
		"YAML List": "# a list\n---\n" + list(workloads...), "long List": list(slices.Repeat(workloads, 30)...),
		"long YAML List": workloads[0] + "\n---\n" + list(slices.Repeat(workloads, 30)...) + "\n---\n" + workloads[1],
	} {
		output, _, err := render(t, noLimit, input, postrender.Options{Namespace: "shop"})
		before, _ := manifest.Read("in", []byte(input))
		after, _ := manifest.Read("out", []byte(output))
		if err != nil || len(after) < len(workloads) || len(after) != len(before) || regexp.MustCompile(`limits"?:`).MatchString(output) {
			t.Fatalf("%s: %v\n%s", name, err, output)
		}
		for i, o := range before {
			want, _ := r.Object(o, "shop")
			if diff := cmp.Diff(want.Object, after[i].Object); diff != "" {
				t.Errorf("%s, %s:\n%s", name, o.GetKind(), diff)
			}
		}
	}
}

func TestNamespaceLabelsMustBeKnown(t *testing.T) {
	profiles := strings.Replace(noLimit, "PodProfile", "ClusterPodProfile", 1) + "  namespaceSelector: {matchLabels: {env: prod}}\n"
	_, _, err := render(t, profiles, "# top\n"+hook, postrender.Options{Namespace: "shop"})
	want := `the document at line 2: Job migrate: whether ClusterPodProfile p selects it depends on the labels of namespace "shop": put that Namespace beside the profile`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	const namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}\n"
	for _, c := range [][2]string{{profiles + namespace, hook}, {profiles, hook + namespace}} {
		if got, _, err := render(t, c[0], c[1], postrender.Options{Namespace: "shop"}); err != nil || strings.Contains(got, "cpu: 500m") {
			t.Errorf("%v\n%s", err, got)
		}
	}
}

func TestRespell(t *testing.T) {
	const keeper = "---\napiVersion: example.com/v1\nkind: Keeper\nmetadata: {name: k}\nspec:\n  ratio: 0.1\n  resources:\n    limits:\n      cpu: %s\n      memory: %s\n"
	r, _ := postrender.Load(workspace.New(nil), nil)
	got, _, err := r.Stream(fmt.Appendf([]byte(hook), keeper, "0.1", "2048Mi"), postrender.Options{Respell: true})
	if diff := cmp.Diff(hook+fmt.Sprintf(keeper, "100m", "2Gi"), string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestWhatTheUserIsTold(t *testing.T) {
	if got, warnings, _ := render(t, noLimit, "", postrender.Options{}); got != "" || warnings != "PodProfile default/p selects no workload" {
		t.Errorf("got %q and %q", got, warnings)
	}
	if _, _, err := render(t, noLimit, hook+"---\na: b\nc: d: e\n", postrender.Options{}); fmt.Sprint(err) != "line 21: mapping values are not allowed in this context" {
		t.Errorf("got %v", err)
	}
	for profiles, want := range map[string]string{
		strings.Replace(noLimit, "PodProfile", "Podprofile", 1):  `p.yaml:2: Podprofile p: no matches for kind "Podprofile" in version "podtailor.dev/v1alpha1" (did you mean PodProfile?)`,
		noLimit + "  tolerate: []\n":                             "p.yaml:6: PodProfile p: spec.tolerate is not a known field",
		"{apiVersion: v1, kind: Namespace, metadata: {name: a}}": `read profiles "p.yaml": it holds no PodProfile or ClusterPodProfile`,
	} {
		if _, err := load(profiles); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkStream(b *testing.B) {
	item := "- " + strings.ReplaceAll(strings.TrimSpace(hook[4:]), "\n", "\n  ") + "\n"
	for _, n := range []int{200, 2000} {
		for name, input := range map[string]string{"documents": strings.Repeat(hook, n), "List": "apiVersion: v1\nkind: List\nitems:\n" + strings.Repeat(item, n)} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					if _, _, err := render(b, noLimit, input, postrender.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
