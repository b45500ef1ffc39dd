package waiver

import (
	"path/filepath"
	"testing"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/workspace"
)

func TestRewordedFindingsStayInTheBaseline(t *testing.T) {
	taint := func(message, taint string) result.Finding {
		return result.Finding{Stage: result.StageScheduler, Severity: result.Error, Message: message, Violations: []result.Violation{{Reason: result.Untolerated, Bound: taint}}}
	}
	capacity := func(message, key string) result.Finding {
		return result.Finding{Stage: result.StageCapacity, Severity: result.Error, Rule: "team", Message: message, Path: key}
	}
	policy := func(severity result.Severity, message string) result.Finding {
		return result.Finding{Stage: result.StageKyverno, Severity: severity, Rule: "p", Message: message}
	}
	for _, c := range []struct {
		stored, now result.Finding
		waived      bool
	}{
		{taint("2 nodes had taint gpu=a100:NoSchedule", ""), taint("the pod does not tolerate gpu=a100:NoSchedule", "gpu=a100:NoSchedule"), true},
		{taint("2 nodes had taint gpu=a100:NoSchedule", ""), taint("2 nodes had taint spot:NoSchedule", "spot:NoSchedule"), false},
		{capacity("team allows limits.cpu=2", "limits.cpu"), capacity("limits.cpu is over team's 2", "limits.cpu"), true},
		{capacity("team allows limits.cpu=2", "limits.cpu"), capacity("team allows pods=2", "pods"), false},
		{policy(result.Undecided, "reads the network"), policy(result.Undecided, "cannot run offline"), true},
		{policy(result.Error, `pods "a-x" is forbidden: no`), policy(result.Error, `pods "a-x-x" is forbidden: no`), true},
		{policy(result.Error, "no latest tag"), policy(result.Error, "no root user"), false},
	} {
		path := filepath.Join(t.TempDir(), "baseline.json")
		files, err := WriteBaseline(workspace.New(nil), path, &result.Result{Findings: []result.Finding{c.stored}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		r := &result.Result{Findings: []result.Finding{c.now}}
		if err := ApplyBaseline(files, path, r); err != nil || (r.Findings[0].Waived != "") != c.waived {
			t.Errorf("%q after %q: waived %q, %v", c.now.Message, c.stored.Message, r.Findings[0].Waived, err)
		}
	}
}
