// Package tally counts what stands against a pod, so that two versions of the pod
// can be compared.
package tally

import (
	"maps"
	"regexp"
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
		result.StageLimitRange: "LimitRange", result.StageVAP: "ValidatingAdmissionPolicy",
		result.StageGatekeeper: "Gatekeeper constraint", result.StageKyverno: "Kyverno policy",
	}[r.Stage]
	if !known {
		kind = string(r.Stage)
	}
	return strings.TrimSpace(kind + " " + r.Name)
}

func (r Rule) IsPolicy() bool {
	return r.Stage == result.StageVAP || r.Stage == result.StageGatekeeper || r.Stage == result.StageKyverno
}

// Entry is one thing that a finding says, without the numbers that a change
// would move.
type Entry struct {
	Rule
	Undecided bool
	// key and container are set for what a quota says must be specified. For
	// validation and LimitRanges, key is the field or the bound.
	Key, Container string
}

// Tally counts what stands against a pod.
type Tally map[Entry]int

var limitRangeBound = regexp.MustCompile(`(minimum|maximum) \S+ usage per \w+|\S+ max limit to request ratio per \w+`)

// Of takes findings apart. Warnings are no complaints.
func Of(findings []result.Finding) Tally {
	all := Tally{}
	for _, f := range findings {
		if f.Severity == result.Warning {
			continue
		}
		c := Entry{Rule: Rule{f.Stage, f.Rule}, Undecided: f.Severity == result.Undecided}
		_, unspecified, mustSpecify := strings.Cut(f.Message, ": must specify ")
		switch bounds := limitRangeBound.FindAllString(f.Message, -1); {
		case f.Stage == result.StageQuota && mustSpecify:
			for clause := range strings.SplitSeq(unspecified, "; ") {
				var names string
				c.Key, names, _ = strings.Cut(clause, " for: ")
				for c.Container = range strings.SplitSeq(names, ",") {
					all[c]++
				}
			}
		case f.Stage == result.StageLimitRange && len(bounds) > 0:
			for _, c.Key = range bounds {
				all[c] = 1 // the server merges complaints that read alike
			}
		case f.Stage == result.StageValidation && len(f.Causes) > 0:
			for _, cause := range f.Causes {
				c.Key, _, _ = strings.Cut(cause, ": ")
				all[c]++
			}
		default:
			all[c]++
		}
	}
	return all
}

// Within reports whether all of these complaints are among the others.
func (cs Tally) Within(others Tally) bool {
	for c, n := range cs {
		if n > others[c] {
			return false
		}
	}
	return true
}

// Fewer reports whether some of the others are gone, and none is new.
func (cs Tally) Fewer(others Tally) bool { return cs.Within(others) && !others.Within(cs) }

// FirstNew returns the first of the findings that brings a complaint which is
// not among these.
func (cs Tally) FirstNew(findings []result.Finding) (result.Finding, bool) {
	for i, f := range findings {
		if !Of(findings[:i+1]).Within(cs) {
			return f, true
		}
	}
	return result.Finding{}, false
}

func (cs Tally) Count(counts func(Entry) bool) int {
	total := 0
	for c, n := range cs {
		if counts(c) {
			total += n
		}
	}
	return total
}

func (cs Tally) By(r Rule) int {
	return cs.Count(func(c Entry) bool { return c.Rule == r && !c.Undecided })
}

func (cs Tally) ByPolicies() int {
	return cs.Count(func(c Entry) bool { return c.IsPolicy() && !c.Undecided })
}

// Open counts the complaints that other resources might answer.
func (cs Tally) Open() int {
	return cs.Count(func(c Entry) bool {
		return !c.Undecided && (c.IsPolicy() || c.Stage == result.StageLimitRange || c.Stage == result.StageQuota ||
			c.Stage == result.StageValidation && strings.Contains(c.Key, ".resources"))
	})
}

// Sizing leaves out the scheduler's complaints.
func (cs Tally) Sizing() Tally {
	out := maps.Clone(cs)
	maps.DeleteFunc(out, func(c Entry, _ int) bool { return c.Stage == result.StageScheduler })
	return out
}

// Answers reports whether none of what a rule said among the others is left.
func (cs Tally) Answers(others Tally, r Rule) bool {
	return cs.Count(func(c Entry) bool { return c.Rule == r && others[c] > 0 }) == 0
}

// RuleOf is the rule behind a finding.
func RuleOf(f result.Finding) Rule { return Rule{f.Stage, f.Rule} }
