package admit

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/result"
)

// doubtOrder weighs the same request with its unordered mutations reversed. A rule
// that refuses the object in only one of the two orders is undecided.
func (a *Admitted) doubtOrder(reversed *Admitted) {
	onlyIn := func(own, other []result.Finding) []result.Finding {
		return slices.DeleteFunc(slices.Clone(own), func(f result.Finding) bool {
			return f.Severity != result.Error || slices.ContainsFunc(other, func(g result.Finding) bool {
				return g.Severity == result.Error && g.Stage == f.Stage && g.Rule == f.Rule
			})
		})
	}
	doubts := Outcome{Assumptions: []string{a.unordered + " are assumed to run in that order, though the cluster may take any"}}
	for _, f := range slices.Concat(onlyIn(a.Findings, reversed.Findings), onlyIn(reversed.Findings, a.Findings)) {
		a.Findings = slices.DeleteFunc(a.Findings, f.Same)
		doubts.Findings = append(doubts.Findings, result.Finding{
			Stage: f.Stage, Severity: result.Undecided, Rule: f.Rule, Origin: f.Origin, Containers: f.Containers,
			Message: fmt.Sprintf("its answer depends on the order of %s, which changes from one request to the next", a.unordered),
			Hint:    "merge them into one policy, whose changes are made in order; it may say: " + f.Message,
		})
	}
	a.note(doubts)
}
