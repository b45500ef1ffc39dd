package corpus

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/result"
)

// check requires exit 1, with a line for each pod and for each error.
func (s scenario) check(want []string, args ...string) result.Result {
	s.Helper()
	r, code := podtailor(s, append([]string{"check"}, args...)...)
	var got []string
	for _, pod := range r.Pods {
		got = append(got, fmt.Sprintf("%s/%s %s", pod.Namespace, pod.Name, pod.Verdict))
	}
	for pod, f := range r.All() {
		switch {
		case f.Severity != result.Error:
		case pod == nil:
			got = append(got, fmt.Sprintf("%s at %s:%d", f.Stage, filepath.Base(f.Origin.File), f.Origin.Line))
		default:
			got = append(got, strings.Join(append([]string{string(f.Stage)}, f.Containers...), " "))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || code != 1 {
		s.Errorf("exit %d\n%s", code, diff)
	}
	return r
}

func (s scenario) chartArgs(chart string) []string {
	return []string{chart, "-n", "ci", "-f", s.path("values.yaml"), "--rules", s.path("rules.yaml")}
}

func TestCheckListenerLimits(t *testing.T) {
	for version, container := range map[string]string{"0.4.0": "autoscaler", "0.7.0": "autoscaler", "0.14.2": "listener"} {
		s := newScenario(t, "listener-limits")
		s.check([]string{"arc-systems/release-name-listener refused", "ci/release-name-runner fits", "gatekeeper " + container},
			s.chartArgs(arcChart(t, version, "gha-runner-scale-set"))...)
	}
}

func TestCheckTolerationsAsText(t *testing.T) {
	const name = "gha-runner-scale-set-controller"
	s := newScenario(t, "tolerations-as-text")
	r := s.check([]string{"arc-systems/arc-gha-rs-controller refused", "validation", "validation", "values at application.yaml:19", "values at application.yaml:27"},
		s.path("application.yaml"), "--chart", name+"="+arcChart(t, "0.7.0", name))
	s.says(r.Findings, "affinity is text where a map is needed, and repeats its own key", "tolerations is text where a list is needed")
}

func TestCheckRunnerDind(t *testing.T) {
	s := newScenario(t, "runner-dind")
	r := s.check([]string{"arc-systems/release-name-listener fits", "ci/release-name-runner refused", "quota dind init-dind-externals runner", "scheduler"},
		s.chartArgs(arcChart(t, "0.14.2", "gha-runner-scale-set"))...)
	s.says(r.Pods, "untolerated taint builder:NoSchedule")
}

func TestCheckInjectedInit(t *testing.T) {
	s := newScenario(t, "injected-init")
	r := s.check([]string{"systest/orders refused", "quota inject-skywalking-agent"}, s.path("deployment.yaml"), "--rules", s.path("rules.yaml"))
	s.says(r.Pods, `"name":"inject-skywalking-agent","role":"init","addedBy":"swck"`)
}

func TestCheckRequiredCPULimit(t *testing.T) {
	s := newScenario(t, "required-cpu-limit")
	r := s.check([]string{"ci/release-name-iam-chart refused", "kyverno"}, s.chartArgs(ackChart())...)
	s.says(r.Pods, `"object":{"apiVersion":"apps/v1","kind":"Deployment"`)
}

func TestCheckQuantityLoop(t *testing.T) {
	s := newScenario(t, "quantity-loop")
	r := s.check([]string{"analytics/chk-keeper-main fits", "quantity at keeper.yaml:26", "quantity at keeper.yaml:29", "quantity at keeper.yaml:30"},
		s.path("keeper.yaml"), "--producer", "clickhouse=0.25.3")
	s.says(r.Findings, "is 0.1,", "is 1000m,", "is 2048Mi,", "never settles")
}
