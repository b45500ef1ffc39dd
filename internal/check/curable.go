package check

import (
	"fmt"
	"slices"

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
	undecided := slices.DeleteFunc(slices.Concat(inherited, findings), func(f result.Finding) bool {
		return f.Severity != result.Undecided || slices.Contains(cl.checker.options.AssumePass, f.Rule)
	})
	if len(undecided) == 0 {
		return findings
	}
	rules := cl.Chain.Rules()
	findings = slices.Clone(findings)
	for i, f := range findings {
		// A fault in decoding has no causes, and comes before any mutation.
		if f.Severity != result.Error || f.Stage == result.StageProducer || f.Stage == result.StageValidation && len(f.Causes) == 0 {
			continue
		}
		reads := rules.Behind(f).Reads
		restsOn := func(field string) bool { return reads.Has(field) || f.About(field) }
		curing := slices.IndexFunc(undecided, func(u result.Finding) bool {
			return slices.ContainsFunc(rules.Behind(u).Writes.UnsortedList(), restsOn)
		})
		if curing >= 0 {
			f.Severity, f.Hint = result.Undecided, "without that change it says: "+f.Message
			f.Message = fmt.Sprintf("its answer may depend on what %q changes, which is undecided", undecided[curing].Rule)
			f.Causes, f.Violations = nil, nil
			findings[i] = f
		}
	}
	return findings
}
