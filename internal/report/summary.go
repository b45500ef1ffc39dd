package report

import (
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// Summary is the result in a sentence or two.
func Summary(r *result.Result) string {
	if r.Examined != nil {
		return doctorSummary(r)
	}
	if r.Since != nil {
		return sinceSummary(r)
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
	summary += gaps(r)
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
		summary = fmt.Sprintf("Found %s not tied to one pod. %s", plural(n, "error"), summary)
	}
	if n := loose[result.Undecided]; n > 0 {
		summary += fmt.Sprintf(" %s could not be decided.", plural(n, "input"))
	}
	if n := len(r.Errors); n > 0 {
		summary += fmt.Sprintf(" %s could not be checked.", plural(n, "input"))
		if waived := n - len(r.StandingErrors()); waived > 0 {
			summary += fmt.Sprintf(" Of those, %d waived.", waived)
		}
	}
	return summary
}
