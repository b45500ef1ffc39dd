package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
)

// fleet has n of everything that a report lists.
func fleet(n int) *result.Result {
	r := &result.Result{}
	for i := range n {
		name := fmt.Sprint("n", i)
		finding := result.Finding{Stage: result.StageVAP, Severity: result.Error, Rule: name, Message: "first\nsecond", Hint: "hint"}
		r.Pods = append(r.Pods, &result.Pod{Name: name, Verdict: result.Refused, Findings: []result.Finding{finding}, Assumptions: []string{name}})
		r.Quotas = append(r.Quotas, result.QuotaUse{Name: name, Hard: "1", Min: "1"})
		r.Apps = append(r.Apps,
			result.App{Name: name, Status: result.AppFailed, Reason: name + " is\nbroken"},
			result.App{Name: name, Status: result.AppFailed, Reason: name + " is far", Unreachable: "charts.example.com"})
		r.Errors = append(r.Errors, name+" is\nbroken", name+" is far")
	}
	return r
}

func TestNoReportPassesAHundredLines(t *testing.T) {
	for _, n := range []int{1, 4, 5, 6, 10, 16, 25, 26, 70, 1000} {
		r := fleet(n)
		var text, markdown strings.Builder
		if err := report.Text(&text, r, report.TextOptions{}); err != nil {
			t.Fatal(err)
		}
		if err := report.Markdown(&markdown, r, false); err != nil {
			t.Fatal(err)
		}
		for _, out := range []string{text.String() + strings.Join(report.Errors(r, false), "\n") + "\n", markdown.String()} {
			if lines := strings.Count(out, "\n"); lines > 100 {
				t.Errorf("%d of everything take %d lines:\n%s", n, lines, out)
			}
		}
	}
}

func TestErrorsGroupByCause(t *testing.T) {
	r := &result.Result{}
	fail := func(app result.App) {
		app.Status = result.AppFailed
		r.Apps, r.Errors = append(r.Apps, app), append(r.Errors, app.Reason)
	}
	for i := range 79 {
		fail(result.App{Reason: fmt.Sprintf("chart %d is not in the cache (--offline)", i), Unreachable: "charts.example.com"})
	}
	for _, name := range []string{"a", "b", "c"} {
		fail(result.App{Name: name, Reason: name + ".yaml:3: no tag", Cause: "no tag"})
	}
	fail(result.App{Name: "old", Reason: "long broken", Waived: "it is in the baseline"})
	want := []string{
		"a.yaml:3: no tag; likewise 2 more apps: b, c",
		"79 inputs could not be fetched, from charts.example.com",
		"such as chart 0 is not in the cache (--offline)",
		"--all lists every error in full",
	}
	if diff := cmp.Diff(want, report.Errors(r, false)); diff != "" {
		t.Error(diff)
	}
	if got := len(report.Errors(r, true)); got != 82 {
		t.Errorf("--all gives %d errors, want 82", got)
	}
}
