package search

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

func (r Rule) isPolicy() bool {
	return r.Stage == result.StageVAP || r.Stage == result.StageGatekeeper || r.Stage == result.StageKyverno
}

// complaint is one thing that a finding says, without the numbers that a change
// would move.
type complaint struct {
	Rule
	undecided bool
	// key and container are set for what a quota says must be specified. For
	// validation and LimitRanges, key is the field or the bound.
	key, container string
}

// Complaints counts what stands against a pod.
type Complaints map[complaint]int

var limitRangeBound = regexp.MustCompile(`(minimum|maximum) \S+ usage per \w+|\S+ max limit to request ratio per \w+`)

// ComplaintsIn takes findings apart. Warnings are no complaints.
func ComplaintsIn(findings []result.Finding) Complaints {
	all := Complaints{}
	for _, f := range findings {
		if f.Severity == result.Warning {
			continue
		}
		c := complaint{Rule: Rule{f.Stage, f.Rule}, undecided: f.Severity == result.Undecided}
		_, unspecified, mustSpecify := strings.Cut(f.Message, ": must specify ")
		switch bounds := limitRangeBound.FindAllString(f.Message, -1); {
		case f.Stage == result.StageQuota && mustSpecify:
			for clause := range strings.SplitSeq(unspecified, "; ") {
				var names string
				c.key, names, _ = strings.Cut(clause, " for: ")
				for c.container = range strings.SplitSeq(names, ",") {
					all[c]++
				}
			}
		case f.Stage == result.StageLimitRange && len(bounds) > 0:
			for _, c.key = range bounds {
				all[c] = 1 // the server merges complaints that read alike
			}
		case f.Stage == result.StageValidation && len(f.Causes) > 0:
			for _, cause := range f.Causes {
				c.key, _, _ = strings.Cut(cause, ": ")
				all[c]++
			}
		default:
			all[c]++
		}
	}
	return all
}

// Within reports whether all of these complaints are among the others.
func (cs Complaints) Within(others Complaints) bool {
	for c, n := range cs {
		if n > others[c] {
			return false
		}
	}
	return true
}

// Fewer reports whether some of the others are gone, and none is new.
func (cs Complaints) Fewer(others Complaints) bool { return cs.Within(others) && !others.Within(cs) }

// FirstNew returns the first of the findings that brings a complaint which is
// not among these.
func (cs Complaints) FirstNew(findings []result.Finding) (result.Finding, bool) {
	for i, f := range findings {
		if !ComplaintsIn(findings[:i+1]).Within(cs) {
			return f, true
		}
	}
	return result.Finding{}, false
}

func (cs Complaints) count(counts func(complaint) bool) int {
	total := 0
	for c, n := range cs {
		if counts(c) {
			total += n
		}
	}
	return total
}

func (cs Complaints) of(r Rule) int {
	return cs.count(func(c complaint) bool { return c.Rule == r && !c.undecided })
}

func (cs Complaints) ofPolicies() int {
	return cs.count(func(c complaint) bool { return c.isPolicy() && !c.undecided })
}

// Open counts the complaints that other resources might answer.
func (cs Complaints) Open() int {
	return cs.count(func(c complaint) bool {
		return !c.undecided && (c.isPolicy() || c.Stage == result.StageLimitRange || c.Stage == result.StageQuota ||
			c.Stage == result.StageValidation && strings.Contains(c.key, ".resources"))
	})
}

// sizing leaves out the scheduler's complaints.
func (cs Complaints) sizing() Complaints {
	out := maps.Clone(cs)
	maps.DeleteFunc(out, func(c complaint, _ int) bool { return c.Stage == result.StageScheduler })
	return out
}

// answers reports whether none of what a rule said among the others is left.
func (cs Complaints) answers(others Complaints, r Rule) bool {
	return cs.count(func(c complaint) bool { return c.Rule == r && others[c] > 0 }) == 0
}
