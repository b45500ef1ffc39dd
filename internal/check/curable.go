package check

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
)

// doubtCurable returns the findings about one object, with each refusal made
// undecided that an undecided mutation could cure. Such a mutation is not applied,
// so a later rule may refuse a pod that the cluster would have repaired. inherited
// are the findings about its owners, whose mutations reach it through their templates.
//
// What the mutation would write is often not known, so nothing is run again: it is
// enough that it writes a field on which the refusal may rest.
func (cl *Cluster) doubtCurable(findings, inherited []result.Finding) []result.Finding {
	if !result.Has(findings, result.Error) {
		return findings
	}
	rules := cl.Chain.Rules()
	var unapplied admit.Rules
	for _, f := range slices.Concat(inherited, findings) {
		if f.Severity == result.Undecided {
			unapplied = append(unapplied, rules.Behind(f))
		}
	}
	for _, r := range rules {
		if r.FillsIn {
			unapplied = append(unapplied, r)
		}
	}
	findings = slices.Clone(findings)
	for i, f := range findings {
		// A fault in decoding has no causes, and comes before any mutation.
		if f.Severity != result.Error || f.Stage == result.StageProducer || f.Stage == result.StageValidation && len(f.Causes) == 0 {
			continue
		}
		reads := rules.Behind(f).Reads
		restsOn := func(field string) bool { return reads.Has(field) || f.About(field) }
		lacks := !slices.ContainsFunc(f.Violations, func(v result.Violation) bool { return v.Reason != result.Missing && v.Reason != result.Denied })
		curing := slices.IndexFunc(unapplied, func(r admit.RuleInfo) bool {
			return (lacks || !r.FillsIn) && slices.ContainsFunc(r.Writes.UnsortedList(), restsOn) && !slices.Contains(cl.checker.options.AssumePass, r.Name)
		})
		if curing >= 0 {
			f.Severity, f.Hint = result.Undecided, "without that change it says: "+f.Message
			f.Message = fmt.Sprintf("its answer may depend on what %q changes, which is undecided", unapplied[curing].Name)
			f.Causes, f.Violations = nil, nil
			findings[i] = f
		}
	}
	return findings
}
