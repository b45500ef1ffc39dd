package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/result"
)

// scenario is a copy of one of the six scenarios, to fix.
type scenario struct {
	*testing.T
	dir string
}

func newScenario(t *testing.T, name string) scenario {
	s := scenario{t, t.TempDir()}
	if err := os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "scenarios", name))); err != nil {
		t.Fatal(err)
	}
	return s
}

// arcChart takes its place from PODTAILOR_ARC_CHARTS: the charts directory of a
// checkout of ARC, with the word VERSION for its version. Without that, it is our
// own stand-in at that version.
func arcChart(t *testing.T, version, name string) string {
	if charts := os.Getenv("PODTAILOR_ARC_CHARTS"); charts != "" {
		return filepath.Join(strings.ReplaceAll(charts, "VERSION", version), name)
	}
	s := scenario{t, t.TempDir()}
	if err := os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "charts", name))); err != nil {
		t.Fatal(err)
	}
	writeFile(t, s.dir, "Chart.yaml", []byte(strings.ReplaceAll(s.read("Chart.yaml"), "VERSION", version)))
	return s.dir
}

// ackChart is that of PODTAILOR_ACK_CHART, or else our own stand-in.
func ackChart() string {
	if chart := os.Getenv("PODTAILOR_ACK_CHART"); chart != "" {
		return chart
	}
	return "testdata/charts/iam-chart"
}

func (s scenario) path(name string) string { return filepath.Join(s.dir, name) }

func (s scenario) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		s.Fatal(err)
	}
	return string(data)
}

// fix requires an exit code and the routes taken, and that a second run takes none.
func (s scenario) fix(exit int, routes string, args ...string) result.Result {
	s.Helper()
	args = append([]string{"fix", "--write", "--accept-guesses", "--out", s.dir}, args...)
	r, code := podtailor(s, args...)
	var taken []string
	for _, fix := range r.Fixes {
		taken = append(taken, strings.TrimSuffix(string(fix.Route)+":"+fix.Container, ":"))
	}
	if got := strings.Join(taken, " "); code != exit || got != routes {
		s.Fatalf("exit %d by %q, want %d by %q: %+v %v", code, got, exit, routes, r.Unfixed, r.Errors)
	}
	if again, code := podtailor(s, args...); code != exit || len(again.Fixes) > 0 {
		s.Errorf("a second run exits %d with %+v", code, again.Fixes)
	}
	return r
}

// fixChart is fix for a chart, and returns the check of what helm then renders.
func (s scenario) fixChart(routes string, helmArgs ...string) (fixed, confirmed result.Result) {
	s.Helper()
	helmArgs = append(helmArgs, "-n", "ci", "--kube-version", "1.34.3", "-f", s.path("values.yaml"))
	fixed = s.fix(0, routes, append([]string{"--rules", s.path("rules.yaml")}, helmArgs...)...)
	confirmed, code := confirm(s.T, helmTemplate(s.T, helmArgs...), fixed.Fixes, "-n", "ci", "--rules", s.path("rules.yaml"))
	if code != 0 {
		s.Errorf("what helm renders does not fit: %+v", confirmed)
	}
	return fixed, confirmed
}

// says requires texts in a value, as JSON spells it.
func (s scenario) says(value any, texts ...string) {
	s.Helper()
	data, _ := json.Marshal(value)
	if text, isText := value.(string); isText {
		data = []byte(text)
	}
	for _, text := range texts {
		if !strings.Contains(string(data), text) {
			s.Errorf("no %q in %s", text, data)
		}
	}
}

func TestFixListenerLimits(t *testing.T) {
	for version, routes := range map[string]string{"0.4.0": "profile:autoscaler", "0.7.0": "value:autoscaler", "0.14.2": "value:listener"} {
		t.Run(version, func(t *testing.T) {
			s := newScenario(t, "listener-limits")
			before := s.read("values.yaml")
			r, _ := s.fixChart(routes, arcChart(t, version, "gha-runner-scale-set"))
			added, kept := strings.CutPrefix(s.read("values.yaml"), before)
			switch {
			case !kept:
				t.Errorf("the values were rewritten:\n%s", added)
			case version == "0.4.0":
				s.says(r.Fixes, "0.6.0 adds listenerTemplate")
			default:
				s.says(added, "listenerTemplate:", "- name: listener\n")
			}
		})
	}
}

func TestFixRunnerDind(t *testing.T) {
	s := newScenario(t, "runner-dind")
	_, r := s.fixChart("value profile:init-dind-externals profile:dind value:runner", arcChart(t, "0.14.2", "gha-runner-scale-set"))
	var containers []string
	for _, c := range r.Pods[slices.IndexFunc(r.Pods, func(p *result.Pod) bool { return p.Namespace == "ci" })].Containers {
		containers = append(containers, c.Name+" "+string(c.Role))
	}
	if diff := cmp.Diff([]string{"init-dind-externals init", "dind sidecar", "runner regular"}, containers); diff != "" {
		t.Error(diff)
	}
	s.says(s.read("values.yaml"), "containerMode:\n  type: dind\n", "- key: builder\n")
	if strings.Contains(s.read("values.yaml"), "volume") {
		t.Errorf("the pod template was copied:\n%s", s.read("values.yaml"))
	}
}

func TestFixInjectedInit(t *testing.T) {
	for version, route := range map[string]string{"0.10.0": "annotation", "0.4.0": "profile"} {
		s := newScenario(t, "injected-init")
		s.fix(0, route+":inject-skywalking-agent", s.path("deployment.yaml"), "--rules", s.path("rules.yaml"), "--producer", "swck="+version)
	}
}

func TestFixQuantityLoop(t *testing.T) {
	s := newScenario(t, "quantity-loop")
	want := strings.NewReplacer("cpu: 0.1", "cpu: 100m", "1000m", `"1"`, "2048Mi", "2Gi").Replace(s.read("keeper.yaml"))
	s.fix(0, "field field field", s.path("keeper.yaml"), "--producer", "clickhouse=0.25.3")
	if diff := cmp.Diff(want, s.read("keeper.yaml")); diff != "" {
		t.Error(diff)
	}
}

func TestFixTolerationsAsText(t *testing.T) {
	const name = "gha-runner-scale-set-controller"
	s, chart := newScenario(t, "tolerations-as-text"), arcChart(t, "0.7.0", name)
	s.fix(0, "value value", s.path("application.yaml"), "--chart", name+"="+chart)
	application := s.read("application.yaml")
	s.says(application, "- name: replicaCount # keep two\n")
	_, values, _ := strings.Cut(application, "valuesObject:\n")
	rendered := helmTemplate(t, chart, "-f", writeFile(t, s.dir, "moved.yaml", []byte(values)))
	s.says(string(rendered), "      affinity:\n        nodeAffinity:\n", `value: "true"`)
	if r, code := confirm(t, rendered, nil); code != 0 {
		t.Errorf("what helm renders does not fit: %+v", r)
	}
}

const (
	ackRelease = `{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: ack}, spec: {url: "https://charts.example.com"}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: iam}
spec:
  chart:
    spec: {chart: iam-chart, sourceRef: {kind: HelmRepository, name: ack}}
  values:
    aws: {region: eu-west-1}
`
	ackApplication = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: iam}
spec:
  destination: {namespace: ack}
  source:
    repoURL: https://charts.example.com
    chart: iam-chart
    helm:
      skipSchemaValidation: %t
      valuesObject:
        aws: {region: eu-west-1}
`
)

func TestFixRequiredCPULimit(t *testing.T) {
	const required = "values.schema.json#/properties/resources/properties/limits/required"
	chart := ackChart()
	deployed := func(s scenario, manifest string) []string {
		return []string{writeFile(t, s.dir, "app.yaml", []byte(manifest)), "--chart", "iam-chart=" + chart, "--rules", s.path("rules.yaml")}
	}
	t.Run("Helm", func(t *testing.T) {
		s := newScenario(t, "required-cpu-limit")
		r, _ := s.fixChart("post-render:controller", chart)
		s.says(r.Steps, required, "helm upgrade --install", "--post-renderer podtailor")
	})
	t.Run("Helm without the schema", func(t *testing.T) {
		s := newScenario(t, "required-cpu-limit")
		s.fixChart("value:controller", chart, "--skip-schema-validation")
		s.says(s.read("values.yaml"), "resources:\n  limits:\n    cpu: null\n")
	})
	t.Run("Flux", func(t *testing.T) {
		s := newScenario(t, "required-cpu-limit")
		s.says(s.fix(0, "patch:controller", deployed(s, ackRelease)...).Steps, required)
		s.says(s.read("app.yaml"), "postRenderers:")
	})
	t.Run("Argo CD", func(t *testing.T) {
		s := newScenario(t, "required-cpu-limit")
		s.says(s.fix(1, "", deployed(s, fmt.Sprintf(ackApplication, false))...).Unfixed, required, "Argo CD has no post-renderer", "skipSchemaValidation")
	})
	t.Run("Argo CD without the schema", func(t *testing.T) {
		s := newScenario(t, "required-cpu-limit")
		s.fix(0, "value:controller", deployed(s, fmt.Sprintf(ackApplication, true))...)
		s.says(s.read("app.yaml"), "- name: resources.limits.cpu\n        value: \"null\"\n")
		rendered := helmTemplate(t, chart, "--skip-schema-validation", "--set", "resources.limits.cpu=null")
		if r, code := confirm(t, rendered, nil, "--rules", s.path("rules.yaml")); code != 0 {
			t.Errorf("what helm renders does not fit: %+v", r)
		}
	})
}
