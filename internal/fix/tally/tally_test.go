package tally_test

import (
	"testing"

	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/result"
)

func refusal(stage result.Stage, message string, containers ...string) []result.Finding {
	f := result.Finding{Stage: stage, Severity: result.Error, Rule: "rule", Message: message}
	for _, name := range containers {
		f.Violations = append(f.Violations, result.Violation{Reason: result.Missing, Container: name, Field: "resources.limits.cpu", Bound: message})
	}
	return []result.Finding{f}
}

func TestComparison(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []result.Finding
		fewer, isNew  bool
	}{
		"other words and numbers":              {before: refusal(result.StageQuota, "1", "a"), after: refusal(result.StageQuota, "2", "a")},
		"one container cured":                  {before: refusal(result.StageQuota, "", "a", "b"), after: refusal(result.StageQuota, "", "b"), fewer: true},
		"one cured and another refused":        {before: refusal(result.StageQuota, "", "a"), after: refusal(result.StageQuota, "", "b"), isNew: true},
		"a policy that names the next culprit": {before: refusal(result.StageKyverno, "", "a"), after: refusal(result.StageKyverno, "", "b")},
		"an error that becomes a warning":      {before: refusal(result.StageVAP, ""), after: []result.Finding{{Stage: result.StageVAP, Rule: "rule", Severity: result.Warning}}, fewer: true},
		"an error that becomes undecided":      {before: refusal(result.StageVAP, ""), after: []result.Finding{{Stage: result.StageVAP, Rule: "rule", Severity: result.Undecided}}, isNew: true},
	} {
		_, isNew := tally.Of(c.before).FirstNew(c.after)
		if fewer := tally.Of(c.after).Fewer(tally.Of(c.before)); fewer != c.fewer || isNew != c.isNew {
			t.Errorf("%s: fewer is %t, and new is %t", name, fewer, isNew)
		}
	}
}
