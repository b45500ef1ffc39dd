package report

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// Summary is the result in a sentence or two.
func Summary(r *result.Result) string {
	if r.Examined != nil {
		return doctorSummary(r)
	}
	verdicts := map[result.Verdict]int{}
	for _, pod := range r.Pods {
		verdicts[pod.Verdict]++
	}
	var parts []string
	say := func(n int, what string) {
		switch {
		case n == 0:
		case len(parts) == 0:
			parts = append(parts, fmt.Sprintf("%d of %s %s", n, plural(len(r.Pods), "pod"), what))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	say(verdicts[result.Refused], "would be refused")
	say(verdicts[result.Unschedulable], "could not be scheduled")
	say(verdicts[result.VerdictUndecided], "could not be decided")

	summary := strings.Join(parts, ", ") + "."
	switch {
	case len(parts) > 0:
	case len(r.Pods) == 0:
		summary = "No pods were found."
	case len(r.Pods) == 1:
		summary = "The pod fits."
	default:
		summary = fmt.Sprintf("All %d pods fit.", len(r.Pods))
	}
	loose := map[result.Severity]int{}
	for _, f := range r.Findings {
		if f.Waived == "" {
			loose[f.Severity]++
		}
	}
	waived := 0
	for _, f := range r.All() {
		if f.Waived != "" {
			waived++
		}
	}
	if waived > 0 {
		summary += fmt.Sprintf(" Waived: %s.", plural(waived, "finding"))
	}
	if n := loose[result.Error]; n > 0 {
		summary = fmt.Sprintf("Found %s beyond single pods. %s", plural(n, "error"), summary)
	}
	if n := loose[result.Undecided]; n > 0 {
		summary += fmt.Sprintf(" %s could not be decided.", plural(n, "input"))
	}
	if n := len(r.Errors); n > 0 {
		summary += fmt.Sprintf(" %s could not be checked.", plural(n, "input"))
	}
	return summary
}

// notes writes what was left out or taken on trust.
func (p *page) notes(r *result.Result) {
	p.gap()
	var kinds []string
	objects := map[string]int{}
	for _, ref := range r.NotPredicted {
		group, _, _ := strings.Cut(ref.APIVersion, "/")
		kind := ref.Kind + "." + group
		if objects[kind]++; objects[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for i, kind := range kinds {
		kinds[i] += count(result.Exactly(int64(objects[kind])))
	}
	if len(kinds) > 0 {
		p.line(p.paint(yellow, "not predicted"), " ", p.paint(plain, strings.Join(kinds, ", ")+": unknown kinds that may make pods"))
	}
	if n := len(r.SkippedRules); n > 0 {
		p.line(p.paint(faint, fmt.Sprintf("skipped %s with no rule: %s", plural(n, "file"), some(r.SkippedRules))))
	}

	for _, text := range assumptions(r) {
		p.line(p.paint(faint, "note: "+text))
	}
}

// assumptions lists those of the run and of all pods, each once.
func assumptions(r *result.Result) []string {
	all := slices.Clone(r.Assumptions)
	for _, pod := range r.Pods {
		all = append(all, pod.Assumptions...)
	}
	return result.Distinct(all)
}
