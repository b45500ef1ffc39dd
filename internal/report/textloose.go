package report

import (
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// undecided says once for each rule why it could not be evaluated.
func (p *page) undecided(pods []*result.Pod) {
	type cause struct {
		stage         result.Stage
		rule, message string
	}
	var order []result.Finding
	affected := map[cause]int{}
	for _, pod := range pods {
		seen := map[cause]bool{}
		for _, f := range pod.Findings {
			c := cause{f.Stage, f.Rule, f.Message}
			if f.Severity != result.Undecided || f.Waived != "" || seen[c] {
				continue
			}
			if seen[c] = true; affected[c] == 0 {
				order = append(order, f)
			}
			affected[c]++
		}
	}
	for _, f := range order {
		p.gap()
		sign, colour := mark(f.Severity)
		p.line(p.paint(colour, sign), " ", p.paint(bold, f.Rule), "   ", p.paint(colour, "undecided"), " for ", plural(affected[cause{f.Stage, f.Rule, f.Message}], "pod"))
		p.row(colour, string(f.Stage), plain, f.Message)
		p.row(plain, "", plain, f.Hint)
		p.row(plain, "", faint, f.Origin.String())
		if f.Rule != "" {
			p.row(faint, "to go on", plain, "--assume-pass "+f.Rule)
		}
	}
}

// looseFinding writes a finding that belongs to no single pod.
func (p *page) looseFinding(f result.Finding) {
	p.gap()
	sign, colour := mark(f.Severity)
	subject := f.App
	if f.Object.Kind != "" {
		subject = f.Object.String()
	}
	p.line(p.paint(colour, sign+" "+string(f.Stage)), "   ", p.paint(bold, subject))
	for text := range strings.Lines(f.Message + "\n" + f.Hint) {
		p.line("  ", p.paint(plain, strings.TrimRight(text, "\r\n")))
	}
	if f.Origin.File != "" {
		p.line("  ", p.paint(faint, f.Origin.String()))
	}
}
