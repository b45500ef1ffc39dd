package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// undecided says once for each rule why it could not be evaluated.
func (p *page) undecided(pods []*result.Pod) {
	type doubt struct {
		stage         result.Stage
		rule, message string
	}
	var order []result.Finding
	affected := map[doubt]int{}
	for _, pod := range pods {
		seen := map[doubt]bool{}
		for _, f := range pod.Findings {
			c := doubt{f.Stage, f.Rule, f.Message}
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
		p.line(p.paint(colour, sign), " ", p.paint(bold, f.Rule), "   ", p.paint(colour, "undecided"), " for ", plural(affected[doubt{f.Stage, f.Rule, f.Message}], "pod"))
		p.row(colour, string(f.Stage), plain, f.Message)
		p.row(plain, "", plain, f.Hint)
		p.row(plain, "", faint, f.Origin.String())
		if f.Rule != "" {
			p.row(faint, "to go on", plain, "--assume-pass "+f.Rule)
		}
	}
}

// looseFindings writes the findings that belong to no single pod. Unless all are
// asked for, several that say the same of different objects are one block.
func (p *page) looseFindings(r *result.Result, all bool) {
	entries := slices.DeleteFunc(standing(r), func(e entry) bool { return e.pod != nil })
	for _, same := range result.GroupBy(entries, func(e entry) [2]string { return [2]string{string(e.Severity) + ruleID(e.Finding), e.unnamed()} }) {
		if len(same) > 2 && !all {
			p.gap()
			p.cause(same, 1)
			continue
		}
		for _, e := range same {
			p.looseFinding(*e.Finding)
		}
	}
}

// passedOver counts the apps that were not checked, or lists them all.
func (p *page) passedOver(r *result.Result, all bool) {
	p.gap()
	apps := passedOver(r)
	if all {
		for _, app := range apps {
			p.line(p.paint(faint, fmt.Sprintf("%s %s: %s", app.Status, cmp.Or(app.Name, app.Origin.File), oneLine(app.Reason))))
		}
	}
	if len(apps) > 0 {
		p.line(p.paint(plain, coverage(r)))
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
	for text := range strings.Lines(strings.Join(slices.Concat([]string{f.Message}, whyItStands(&f), []string{f.Hint}), "\n")) {
		p.line("  ", p.paint(plain, strings.TrimRight(text, "\r\n")))
	}
	if f.Origin.File != "" {
		p.line("  ", p.paint(faint, f.Origin.String()))
	}
	p.fieldCures(f)
}
