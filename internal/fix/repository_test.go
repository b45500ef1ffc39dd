package fix

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/source/discover"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/workspace"
)

var repositories = flag.Int("repositories", 15, "how many repositories to generate")

const plantedSecret = "planted-9f3b"

// fleet is a generated repository, and the part of it that is to be fixed.
type fleet struct {
	files  map[string]string
	inputs []string
	only   check.Selection
}

const fleetWorkload = `apiVersion: apps/v1
kind: Deployment
metadata: {name: "%[1]s"}
spec:
  selector: {matchLabels: {app: "%[1]s"}}
  template:
    metadata: {labels: {app: "%[1]s"}}
    spec:
      containers:
      - name: app
        image: web
        resources: %[2]s
`

const fleetApplication = `---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: "%s", namespace: argocd}
spec:
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source:
    repoURL: https://git.example.com/fleet.git
    path: chart
    helm: %s
`

const fleetRelease = `---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: %s, namespace: shop}
spec:
  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: fleet}}}
  %s
`

const fleetCluster = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fleet, namespace: shop}
spec: {url: "https://git.example.com/fleet.git"}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: shop}
spec:
  path: ./apps/%s
  sourceRef: {kind: GitRepository, name: fleet}
  postBuild: {substituteFrom: [{kind: Secret, name: private}]}
`

const fleetRules = `apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop}
spec: {hard: {requests.cpu: "100"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-cpu-limits}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  validations:
  - expression: "object.spec.containers.all(c, c.?resources.?limits.?cpu.orValue('') == '' && c.?resources.?requests.?cpu.hasValue())"
    messageExpression: "'refused with ' + object.spec.containers.map(c, c.?env.orValue([]).map(e, e.value).join()).join()"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-cpu-limits}
spec: {policyName: no-cpu-limits, validationActions: [Deny]}
---
apiVersion: v1
kind: Secret
metadata: {name: private, namespace: shop}
stringData:
  PASSWORD: ` + plantedSecret + `
  values: "extra: [{name: side, image: proxy, env: [{name: PW, value: ` + plantedSecret + `}]}]"
`

// drawFleet draws clusters that share bases, values files, a root chart and a chart.
func drawFleet(t *rapid.T) fleet {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	sizes := func() string {
		return pick("sizes", "{}", "{limits: {cpu: 1}}", "{requests: {cpu: 20m}}", "{requests: {cpu: 20m}, limits: {cpu: 2, memory: 1Gi}}")
	}
	f := fleet{files: map[string]string{
		".git/HEAD": "", "../rules.yaml": fleetRules,
		"chart/Chart.yaml":  "apiVersion: v2\nname: web\nversion: 1.0.0\n",
		"chart/values.yaml": "resources: " + sizes() + "\n",
		"chart/templates/web.yaml": fmt.Sprintf(fleetWorkload, "{{ .Release.Name }}", "{{ toJson .Values.resources }}") +
			"      {{- range .Values.extra }}\n      - {{ toJson . }}\n      {{- end }}\n",
		"root/Chart.yaml": "apiVersion: v2\nname: root\nversion: 1.0.0\n",
		"root/templates/apps.yaml": "{{- range .Values.apps }}\n" +
			fmt.Sprintf(fleetApplication, "{{ .name }}", "{values: {{ .values | default dict | toYaml | quote }}}") + "{{- end }}\n",
		"root/values-edge.yaml":   "apps:\n- name: bare\n- name: sized\n  values:\n    resources: " + sizes() + "\n",
		"shared.yaml":             "resources: " + sizes() + "\n",
		"base/kustomization.yaml": "namespace: shop\nresources: [all.yaml]\n",
	}}
	for i := range rapid.IntRange(1, 3).Draw(t, "apps") {
		name := fmt.Sprint("app", i)
		f.files["base/all.yaml"] += []string{
			"---\n" + fmt.Sprintf(fleetWorkload, name, sizes()),
			fmt.Sprintf(fleetRelease, name, "values: {resources: "+sizes()+"}"),
			fmt.Sprintf(fleetRelease, name, "valuesFrom: [{kind: Secret, name: private, valuesKey: values}]"),
			fmt.Sprintf(fleetRelease, name, `values: {extra: [{name: side, image: proxy, env: [{name: PW, value: "${PASSWORD}"}]}]}`),
			fmt.Sprintf(fleetApplication, name, "{valueFiles: [../shared.yaml]}"),
		}[rapid.IntRange(0, 4).Draw(t, "kind")]
	}
	for _, cluster := range []string{"prod", "test"} {
		f.files["apps/"+cluster+"/kustomization.yaml"] = "resources: [../../base]\n"
		// Two clusters may build one directory.
		f.files["clusters/"+cluster+"/sync.yaml"] = fmt.Sprintf(fleetCluster, pick("path", cluster, "prod"))
	}
	f.files["lone.yaml"] = fmt.Sprintf(fleetApplication, "lone", pick("helm", "{}", "{valueFiles: [../shared.yaml]}"))
	f.inputs = []string{pick("input", ".", ".", "clusters/prod", "clusters/test", "lone.yaml")}
	if f.inputs[0] == "." {
		f.only = rapid.SampledFrom([]check.Selection{{}, {Clusters: []string{"test"}}, {Clusters: []string{"edge"}}, {Apps: []string{"sized", "lone"}}}).Draw(t, "only")
	}
	return f
}

func (f fleet) checker(t *testing.T, files *workspace.Files, inputs []string, only check.Selection) *check.Checker {
	checker, err := check.New(files, check.Options{
		Inputs: discover.Options{Inputs: inputs, Fetch: fetch.Options{Offline: true, CacheDir: t.TempDir()}}, Rules: []string{"../rules.yaml"}, Only: only,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(checker.Close)
	return checker
}

// workloads renders the files on disk afresh, and returns each app's workloads as text.
func (f fleet) workloads(t *testing.T, inputs []string, only check.Selection) map[string]string {
	files := workspace.New(nil)
	run, err := f.checker(t, files, inputs, only).Run(t.Context(), files)
	if err != nil || len(run.Result.Errors) > 0 {
		t.Fatal(err, run.Result.Errors)
	}
	texts := map[string]string{}
	for _, pod := range run.Pods {
		texts[fmt.Sprint(pod.App.Cluster, "/", pod.App.Name, "/", pod.Owner.GetName())] = fmt.Sprint(pod.Owner.Object)
	}
	return texts
}

func (f fleet) fix(t *testing.T) *Outcome {
	files := workspace.New(nil)
	outcome, err := Run(t.Context(), f.checker(t, files, f.inputs, f.only), files, Options{})
	if err == nil {
		err = outcome.Files.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// In any repository, fix changes no app outside its selection, needs no second run,
// and lets no value of a Secret into a report or a file.
func TestGeneratedRepositoriesAreFixedWithoutHarm(t *testing.T) {
	for seed := range *repositories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, dir := rapid.Custom(drawFleet).Example(seed), filepath.Join(t.TempDir(), "fleet")
			for name, text := range f.files {
				path := filepath.Join(dir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
					t.Fatal(err)
				}
			}
			t.Chdir(dir)
			selected, before := f.workloads(t, f.inputs, f.only), f.workloads(t, []string{"."}, check.Selection{})
			outcome := f.fix(t)
			r := &outcome.Result
			t.Logf("fix %v %+v\n%s", f.inputs, f.only, r.Diff)
			after := f.workloads(t, []string{"."}, check.Selection{})
			for _, name := range slices.Sorted(maps.Keys(before)) {
				if _, isSelected := selected[name]; !isSelected && before[name] != after[name] {
					t.Errorf("%s is not selected, and changed", name)
				}
			}
			if len(r.Unfixed) > 0 || strings.Contains(r.Diff, "PodProfile") {
				t.Errorf("not all is fixed in the repository's own files: %+v", r.Unfixed)
			}
			report, err := json.Marshal(r)
			if err != nil || strings.Contains(string(report), plantedSecret) || slices.ContainsFunc(outcome.Files.Edits(), func(e workspace.Edit) bool {
				return strings.Contains(string(e.Data), plantedSecret)
			}) {
				t.Errorf("the secret is in a file or in the report (error %v):\n%s", err, report)
			}
			if again := f.fix(t).Result.Diff; again != "" {
				t.Errorf("a second run changes:\n%s", again)
			}
		})
	}
}
