package report

import (
	"cmp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

const (
	// mostLines is how long a report may get, with its errors.
	mostLines = 100
	// mostPods is how many pods, or findings in a table, are listed one by one.
	mostPods = 25
	// mostRows is how many quotas, notes or changes a report by cause shows.
	mostRows = 6
)

// linesLeft is what the errors leave of mostLines.
func linesLeft(r *result.Result) int {
	left := mostLines
	for _, message := range Errors(r, false) {
		left -= strings.Count(message, "\n") + 1
	}
	return left
}

// byCause writes the causes, the largest first, in as much detail as mostLines
// allow, and then what was covered.
func (p *page) byCause(r *result.Result, o TextOptions) {
	end := &page{colour: p.colour}
	if r.Since != nil {
		end.changes(r.Since, mostRows)
	} else {
		end.fullestQuotas(r.Quotas)
	}
	end.notes(r, mostRows)
	end.gap()
	if text := coverage(r); text != "" {
		end.line(end.paint(plain, text))
	}
	end.line(end.paint(bold, Summary(r)), " ", end.paint(plain, strings.TrimSpace(advice(r, o)+" --all lists everything.")))

	causes := causesOf(r)
	// Few causes have room for more examples.
	examples := min(max(24/max(len(causes), 1), 2), 12)
	room := linesLeft(r) - end.lines() - 3
	// A cause that gets no block still gets a line, so some room is kept for those.
	const mostBrief = 15
	for len(causes) > 0 {
		block := &page{colour: p.colour}
		block.cause(causes[0], examples)
		if block.lines()+1+min(len(causes)-1, mostBrief) > room {
			break
		}
		p.gap()
		p.WriteString(block.String())
		room, causes = room-block.lines()-1, causes[1:]
	}
	p.gap()
	for i, c := range causes {
		if i >= room {
			p.line(p.paint(faint, "and "+plural(len(causes)-i, "more cause")))
			break
		}
		p.causeHeading(c, c.examples()+": "+c.messages(1)[0])
	}
	p.gap()
	p.WriteString(end.String())
}

func (p *page) causeHeading(c cause, remark string) {
	sign, colour := mark(c[0].Severity)
	scope := c.scope()
	if c[0].Severity == result.Undecided {
		scope = "undecided for " + scope
	}
	p.line(p.paint(colour, sign), " ", p.paint(bold, c.title()), "   ", p.paint(plain, scope), "   ", p.paint(faint, remark))
}

// cause writes a block with up to most messages.
func (p *page) cause(c cause, most int) {
	p.causeHeading(c, "")
	for _, text := range c.messages(most) {
		p.line("  ", p.paint(plain, text))
	}
	if cures := c.cures(); len(cures) > 0 {
		p.row(green, "set it at", plain, strings.Join(firstFew(cures, min(most, 3), "place"), "\n"))
	} else {
		p.row(faint, "at", plain, strings.Join(firstFew(c.places(), 1, "place"), " "))
	}
	p.row(faint, "such as", plain, c.examples())
	p.steps(c.steps(min(most, 3)))
	if c[0].Severity == result.Undecided && c[0].Rule != "" {
		p.row(faint, "to go on", plain, "--assume-pass "+c[0].Rule)
	}
}

func (p *page) fullestQuotas(uses []result.QuotaUse) {
	p.quotas(fullestFirst(uses)[:min(len(uses), mostRows)])
	if len(uses) > mostRows {
		p.line(p.paint(faint, "and "+plural(len(uses)-mostRows, "more quota key")))
	}
}

func fullestFirst(uses []result.QuotaUse) []result.QuotaUse {
	return slices.SortedStableFunc(slices.Values(uses), func(a, b result.QuotaUse) int {
		return cmp.Compare(share(b.Min, b.Hard), share(a.Min, a.Hard))
	})
}
