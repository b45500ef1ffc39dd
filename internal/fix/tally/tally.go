// Package tally counts what stands against a pod, so that two versions of the pod
// can be compared.
package tally

import (
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// Rule names one quota, LimitRange or policy.
type Rule struct {
	Stage result.Stage
	Name  string
}

// String gives the rule as messages name it: "quota compute".
func (r Rule) String() string {
	kind, known := map[result.Stage]string{
		result.StagePodSecurity: "Pod Security level", result.StageLimitRange: "LimitRange", result.StageVAP: "ValidatingAdmissionPolicy",
		result.StageGatekeeper: "Gatekeeper constraint", result.StageKyverno: "Kyverno policy",
	}[r.Stage]
	if !known {
		kind = string(r.Stage)
	}
	return strings.TrimSpace(kind + " " + r.Name)
}

// RuleOf is the rule behind a finding.
func RuleOf(f result.Finding) Rule { return Rule{f.Stage, f.Rule} }

// Entry is a violation, without the numbers that a change would move.
type Entry struct {
	Rule
	Undecided        bool
	Reason           result.Reason
	Container, Field string
}

// Tally counts what stands against a pod.
type Tally map[Entry]int

// Of counts the violations of all findings but warnings. The finding of a policy
// or of the scheduler counts as one, since it may tell only the first of its causes.
func Of(findings []result.Finding) Tally {
	all := Tally{}
	for _, f := range findings {
		switch undecided := f.Severity == result.Undecided; {
		case f.Severity == result.Warning:
		case len(f.Violations) == 0 || f.Stage.IsPolicy() || f.Stage == result.StageScheduler:
			all[Entry{Rule: RuleOf(f), Undecided: undecided}]++
		default:
			for _, v := range f.Violations {
				all[Entry{RuleOf(f), undecided, v.Reason, v.Container, v.Field}]++
			}
		}
	}
	return all
}

// Within reports whether all of these violations are among the others.
func (t Tally) Within(others Tally) bool {
	for c, n := range t {
		if n > others[c] {
			return false
		}
	}
	return true
}

// Fewer reports whether some of the others are gone, and none is new.
func (t Tally) Fewer(others Tally) bool { return t.Within(others) && !others.Within(t) }

// FirstNew returns the first of the findings that brings a violation which is
// not among these.
func (t Tally) FirstNew(findings []result.Finding) (result.Finding, bool) {
	for i, f := range findings {
		if !Of(findings[:i+1]).Within(t) {
			return f, true
		}
	}
	return result.Finding{}, false
}

// Count sums the errors that pass a test.
func (t Tally) Count(counts func(Entry) bool) int {
	total := 0
	for e, n := range t {
		if !e.Undecided && counts(e) {
			total += n
		}
	}
	return total
}

// By counts the errors of one rule.
func (t Tally) By(r Rule) int { return t.Count(func(e Entry) bool { return e.Rule == r }) }
