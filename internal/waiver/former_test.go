package waiver

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/workspace"
)

func apply(t *testing.T, baseline string, r *result.Result) {
	t.Helper()
	if err := ApplyBaseline(workspace.New(nil).With("b.json", []byte(baseline)), "b.json", r); err != nil {
		t.Fatal(err)
	}
}

func TestAnEntryHoldsOnceInEachClusterThatItsOwnBecame(t *testing.T) {
	r := &result.Result{Former: map[result.Deployment]result.Deployment{
		{Cluster: "prod", App: "web"}:    {App: "web"},
		{Cluster: "staging", App: "web"}: {App: "web"},
	}}
	for _, cluster := range []string{"prod", "prod", "staging", "elsewhere"} {
		r.Findings = append(r.Findings, result.Finding{Cluster: cluster, App: "web", Stage: result.StageQuota, Severity: result.Error, Message: "over by 2"})
	}
	apply(t, `{"version": 1, "findings": [{"app": "web", "stage": "quota", "severity": "error", "message": "over by #"}]}`, r)
	var waived []bool
	for _, f := range r.Findings {
		waived = append(waived, f.Waived != "")
	}
	if diff := cmp.Diff([]bool{true, false, true, false}, waived); diff != "" || len(r.Assumptions) > 0 {
		t.Errorf("waived (-want +got):\n%s\nnotes: %q", diff, r.Assumptions)
	}
}

func TestAnUnreachableAppMatchesByItsHost(t *testing.T) {
	failed := func(name, host, cause string) result.App {
		return result.App{Name: name, Kind: "HelmRelease", Status: result.AppFailed, Unreachable: host, Cause: cause, Reason: name}
	}
	r := &result.Result{Errors: []string{"a", "b"}, Apps: []result.App{failed("a", "charts.example", "timed out"), failed("b", "", "no such chart")}}
	apply(t, `{"version": 2, "findings": [], "failures": [
		{"app": "a", "kind": "HelmRelease", "cause": "fetch from charts.example"},
		{"app": "b", "kind": "HelmRelease", "cause": "fetch from charts.example"}]}`, r)
	want := []string{"b", "1 of the baseline's 2 broken apps no longer fail in that way; --update-baseline drops them"}
	if diff := cmp.Diff(want, append(r.StandingErrors(), r.Assumptions...)); diff != "" {
		t.Errorf("errors and notes (-want +got):\n%s", diff)
	}
}
