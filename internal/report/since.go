package report

import (
	"cmp"
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// sinceSummary is Summary for a result that was judged against an earlier commit.
func sinceSummary(r *result.Result) string {
	counts, waived := map[result.Severity]int{}, 0
	for _, f := range r.All() {
		if f.Waived == "" {
			counts[f.Severity]++
		} else {
			waived++
		}
	}
	list := func(parts ...string) string { return strings.Join(nonEmpty(parts), ", ") }
	counted := func(n int, noun, rest string) string {
		if n == 0 {
			return ""
		}
		return plural(n, noun) + rest
	}
	const unchecked = " that could not be checked"
	failed := len(r.StandingErrors())
	brought := list(counted(counts[result.Error], "error", ""), counted(failed, "input", unchecked),
		counted(counts[result.Undecided], "undecided finding", ""), counted(counts[result.Warning], "warning", ""))
	summary := fmt.Sprintf("Since commit %.7s, the change brings %s.", r.Since.Commit, cmp.Or(brought, "no finding"))
	if n := r.Since.Resolved; n > 0 {
		summary += fmt.Sprintf(" It resolves %s.", plural(n, "error"))
	}
	if old := list(counted(waived, "finding", ""), counted(len(r.Errors)-failed, "input", unchecked)); old != "" {
		summary += " Waived: " + old + "."
	}
	return summary
}

// changes writes the pods and the quotas that differ, up to most of each.
func (p *page) changes(since *result.Since, most int) {
	var pods, quotas []string
	for _, pod := range since.Pods {
		pods = append(pods, fmt.Sprintf("%s %s   %s", pod.Change, changedPod(pod), oneLine(strings.Join(differences(pod), "; "))))
	}
	for _, q := range since.Quotas {
		quotas = append(quotas, fmt.Sprintf("quota %s   %s  %s   %s, was %s", quotaName(q.After), q.After.Resource, q.Delta, useOf(q.After), useOf(q.Before)))
	}
	p.gap()
	for _, text := range append(firstFew(pods, most, "pod"), firstFew(quotas, most, "quota key")...) {
		p.line(p.paint(plain, text))
	}
}

func changedPod(pod result.PodChange) string {
	name := pod.Namespace + "/" + pod.Name
	if pod.Cluster != "" {
		name += " in " + pod.Cluster
	}
	return name
}

// differences words each thing that differs in a pod.
func differences(pod result.PodChange) []string {
	var texts []string
	for _, f := range pod.Fields {
		if pod.Change == "changed" {
			texts = append(texts, fmt.Sprintf("%s: %s → %s", f.Field, cmp.Or(f.Before, "none"), cmp.Or(f.After, "none")))
		} else {
			texts = append(texts, f.Field+": "+f.Before+f.After)
		}
	}
	return nonEmpty(append(texts, some(pod.Others)))
}

// useOf words one side of a quota's change.
func useOf(use result.QuotaUse) string {
	if use.Hard == "" {
		return "unused"
	}
	use.Used = ""
	return amounts(use)
}
