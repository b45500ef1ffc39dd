package helm_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/strvals"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

// release renders a chart of the given files with a values file and assignments.
func release(t *testing.T, files map[string]string, valuesFile string, set ...string) (*helm.Release, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	files["Chart.yaml"] = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	var values helm.Values
	err := values.MergeFile("mine.yaml", []byte(valuesFile))
	for _, assignment := range set {
		err = errors.Join(err, values.Set(strvals.ParseInto, assignment, helm.ValueSource{Flag: "--set"}))
	}
	for name, content := range files {
		path := filepath.Join("c", name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
	chart, errLoad := helm.NewStore(fetch.New(fetch.Options{Offline: true}), nil).Local(tree.Tree{Files: workspace.New(nil)}, "c")
	if err = errors.Join(err, errLoad); err != nil {
		t.Fatal(err)
	}
	return chart.Release(t.Context(), helm.Settings{Name: "r", Namespace: "n", KubeVersion: "1.36.0"}, &values)
}

func TestFailures(t *testing.T) {
	const steps = "rendering passed the limit of 2000000 loop passes and template calls"
	const text = "rendering passed the limit of 64 MiB of text"
	const (
		cycle   = `{{ $m := dict }}{{ $_ := set $m "m" $m }}`
		doubled = `{{ $m := list 1 }}{{ range 60 }}{{ $m = list $m $m }}{{ end }}`
		levels  = "rendering passed the limit of 1000 levels in one value"
		itself  = levels + ": a map holds itself"
		entries = "rendering passed the limit of 1000000 entries in one value"
		endless = "rendering passed the limit of nested calls: a template calls itself without end"
	)
	for name, c := range map[string]struct{ template, schema, values, want string }{
		"cycle printed":     {template: cycle + "{{ $m }}", want: itself},
		"cycle quoted":      {template: cycle + "{{ quote $m }}", want: itself},
		"cycle copied":      {template: cycle + "{{ $_ := deepCopy $m }}", want: itself},
		"cycle as a key":    {template: cycle + "{{ $_ := dict $m 1 }}", want: itself},
		"cycle as a number": {template: cycle + "{{ int $m }}", want: itself},
		"cycle merged":      {template: cycle + "{{ $_ := merge (dict) $m $m }}", want: levels},
		"cycle by merge":    {template: `{{ $m := dict }}{{ merge $m (dict "m" $m) }}`, want: itself},
		"cycle within tpl":  {template: cycle + `{{ tpl "{{ . }}" $m }}`, want: itself},
		"deep value":        {template: "{{ $m := list }}{{ range 1001 }}{{ $m = list $m }}{{ end }}{{ $m }}", want: levels},
		"doubled as YAML":   {template: doubled + "{{ toYaml $m }}", want: "rendering passed the limit of 250000 entries in one value"},
		"doubled as JSON":   {template: doubled + "{{ toJson $m }}", want: entries},
		"wide value":        {template: "{{ $m := until 1000 }}{{ range 10 }}{{ $m = list $m $m }}{{ end }}{{ print $m }}", want: entries},
		"long separator":    {template: `{{ join (repeat 100000 "a") (until 100000) }}`, want: text},
		"tpl in itself":     {template: "{{ tpl .Values.a . }}", values: `a: "{{ tpl .Values.a . }}"`, want: endless},
		"loop within tpl":   {template: "{{ $n := until 1999000 }}{{ tpl .Values.a . }}", values: `a: "{{ range 2000000000 }}{{ end }}"`, want: steps},
		"error within tpl": {
			template: "{{ tpl .Values.a . }}", values: `a: "{{ .Values.b.c }}"`,
			want: `template: c/templates/a.yaml:1:3: executing "c/templates/a.yaml" at <tpl .Values.a .>: error calling tpl: error during tpl function execution for ` +
				`"{{ .Values.b.c }}": template: gotpl:1:10: executing "gotpl" at <.Values.b.c>: nil pointer evaluating interface {}.c`,
		},
		"required": {template: `{{ required "give a host" .Values.host }}`, want: "execution error at (c/templates/a.yaml:1:3): give a host"},
		"lookup": {
			template: `{{ if not (lookup "apps/v1" "Deployment" "" "") }}{{ fail "set controllerServiceAccount.name" }}{{ end }}`,
			want: "execution error at (c/templates/a.yaml:1:53): set controllerServiceAccount.name\nhint: the chart looks for ARC's controller in the cluster, " +
				"which cannot be done offline; set the values controllerServiceAccount.name and controllerServiceAccount.namespace to its service account, or pass --live --allow-lookup",
		},
		"null on a required key": {
			schema: `{"properties": {"limits": {"required": ["cpu"]}}}`, values: "limits: {cpu: null}",
			want: "values don't meet the specifications of the schema(s) in the following chart(s):\nc:\n- at '/limits': missing property 'cpu'\n" +
				"hint: null removes limits.cpu, which c/values.schema.json requires at /properties/limits/required; give it a value, or skip schema validation",
		},
		"broken output": {template: head + "data: [", want: "YAML parse error on c/templates/a.yaml: in its output, line 4: did not find expected node content"},
		"long list":     {template: "{{ until 2000000000 }}", want: steps},
		"long text":     {template: `{{ repeat 2000000000 "ab" }}`, want: text},
		"doubling":      {template: `{{ $x := "ab" }}{{ range 60 }}{{ $x = cat $x $x }}{{ end }}`, want: text},
		"long loop":     {template: "{{ $n := until 1999000 }}{{ range 2000000000 }}{{ end }}", want: steps},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"templates/a.yaml": c.template, "values.yaml": "limits: {cpu: 1}"}
			if c.schema != "" {
				files["values.schema.json"] = c.schema
			}
			_, err := release(t, files, c.values)
			if diff := cmp.Diff(`render chart "c": `+c.want, fmt.Sprint(err)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTrace(t *testing.T) {
	r, err := release(t, map[string]string{
		"values.yaml":               "decoy: true\nown: 8080\n",
		"charts/sub/Chart.yaml":     "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
		"charts/sub/values.yaml":    "\nport: 9090\n",
		"templates/a.yaml":          head + "data:\n{{ pick .Values \"own\" \"list\" \"affinity\" | toYaml | indent 2 }}\n  port: {{ .Values.sub.port }}\n  fixed: 8080\n",
		"charts/sub/templates/_a.t": "",
	}, "also: true\nlist:\n- {value: x}\n- {value: true}\n", "affinity=affinity:\n  a: b\n")
	if err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{
		"list[1].value": "mine.yaml:4 value list[1].value is wrong",
		"own":           "c/values.yaml:2 the chart's default value own is wrong",
		"port":          "c/charts/sub/values.yaml:2 the chart's default value sub.port is wrong",
		"affinity":      `--set affinity is wrong, and repeats its own key "affinity" inside`,
		"fixed":         "",
	} {
		path, _ := fieldpath.Parse("data." + field)
		value, _ := path.Get(r.Objects[0].Object)
		got := ""
		if ref, ok := r.Trace(t.Context(), r.Objects[0], path, value); ok {
			got = strings.TrimSpace(ref.Origin.String() + " " + ref.Finding(result.Violation{Detail: "is wrong"}).Message)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", field, got, want)
		}
	}
}

func TestOnlyGuiltyValuesAreDropped(t *testing.T) {
	r, err := release(t, map[string]string{
		"values.yaml":      "env: []\nlabels: {}\n",
		"templates/a.yaml": head + "spec:\n  env: [{{ range .Values.env }}{{ . }}{{ end }}]\n  labels: {{ tpl .Values.labels . | fromYaml | toJson }}\n",
	}, "env: '- a'\nlabels: 'a: b'\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(r.Values, len(r.Dropped), r.Dropped[0].Path, r.Dropped[0].Objects); got != "map[labels:a: b] 1 env [ConfigMap a]" {
		t.Error(got)
	}
}

func TestCRDsAreReadWhenNeeded(t *testing.T) {
	crd := "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s}\nspec:\n  names:\n    kind: %s\n"
	r, err := release(t, map[string]string{
		"crds/a.yaml": fmt.Sprintf(crd, "used", "Used"), "crds/b.yaml": fmt.Sprintf(crd, "unused", "Unused"), "crds/c.yaml": head,
	}, "")
	if err != nil {
		t.Fatal(err)
	}
	objects, err := r.CRDs(map[string]bool{"Used": true})
	if err != nil || len(objects) != 2 || objects[0].GetName() != "used" || objects[1].Origin.File != "c/crds/c.yaml" {
		t.Errorf("got %v, %v", objects, err)
	}
}

func TestRandomNamesRepeat(t *testing.T) {
	name := func() string {
		r, err := release(t, map[string]string{"templates/a.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: test-{{ randAlphaNum 12 }}}\n"}, "")
		if err != nil {
			t.Fatal(err)
		}
		return r.Objects[0].GetName()
	}
	if first, second := name(), name(); first != second || len(first) != len("test-")+12 {
		t.Errorf("got %q, then %q", first, second)
	}
}

// Charts keep their context within itself, and Helm renders them.
func TestMapThatHoldsItselfIsUsable(t *testing.T) {
	r, err := release(t, map[string]string{"templates/a.yaml": `{{ $_ := set . "root" . }}{{ $c := merge (dict "a" 1) . }}` + head +
		`data: {name: {{ $c.root.root.Release.Name }}, yaml: "{{ toYaml . }}", none: "{{ .Values.none }}"}`}, "")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]any{"name": "r", "yaml": "", "none": ""}, r.Objects[0].Object["data"]); diff != "" {
		t.Error(diff)
	}
}
