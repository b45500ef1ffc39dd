package report

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// markdownBudget keeps a report under the 65,536 characters of a GitHub comment.
const markdownBudget = 60_000

// Markdown writes a comment for a pull request, errors first. It has a row for
// each finding where they are few or all are asked for, else for each cause.
func Markdown(w io.Writer, r *result.Result, all bool) error {
	entries := standing(r)
	each := all || len(entries) <= mostPods
	var rows, notes [][]string
	for _, message := range Errors(r, all) {
		rows = append(rows, []string{"unreadable", "", "", code(message), ""})
	}
	if each {
		slices.SortStableFunc(entries, func(a, b entry) int { return rank(a.Severity) - rank(b.Severity) })
		for _, e := range entries {
			rows = append(rows, []string{string(e.Severity), code(subject(e.pod, e.Finding)), code(ruleID(e.Finding)), code(details(e.pod, e.Finding)), code(place(e.Finding).String())})
		}
	} else {
		for _, c := range causesOf(r) {
			rows = append(rows, causeRow(c))
		}
	}
	for _, text := range firstFew(caveats(r), limit(all, mostRows), "note") {
		notes = append(notes, []string{"note", "", "", code(text), ""})
	}

	out := &comment{}
	fmt.Fprintf(out, "### podtailor\n\n%s\n", Summary(r))
	if text := coverage(r); text != "" && (!each || len(r.Errors)+len(passedOver(r)) > 0) {
		fmt.Fprintf(out, "\n%s\n", code(text))
	}
	shown := min(len(rows), limit(all, 40))
	out.table([]string{"Severity", "About", "Rule", "Finding", "Where"}, append(rows[:shown:shown], notes...), len(rows)+len(notes))
	if r.Since != nil {
		out.changes(r.Since, all)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func causeRow(c cause) []string {
	places := c.cures()
	if len(places) == 0 {
		places = c.places()
	}
	return []string{
		string(c[0].Severity), code(c.scope() + "\n" + c.examples()), code(ruleID(c[0].Finding)),
		code(strings.Join(c.messages(3), "\n")), code(strings.Join(firstFew(places, 3, "place"), "\n")),
	}
}

// comment builds Markdown within markdownBudget.
type comment struct{ strings.Builder }

// table writes as many rows as fit, and counts what is left of the total.
func (c *comment) table(header []string, rows [][]string, total int) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(c, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, cells := range rows {
		row := "|"
		for _, cell := range cells {
			row += strings.TrimRight(" "+cell, " ") + " |"
		}
		if c.Len()+len(row) > markdownBudget {
			break
		}
		c.WriteString(row + "\n")
		total--
	}
	if total > 0 {
		fmt.Fprintf(c, "\nLeft out: %s.\n", plural(total, "more row"))
	}
}

func (c *comment) changes(since *result.Since, all bool) {
	var pods, quotas [][]string
	for _, pod := range since.Pods[:min(len(since.Pods), limit(all, 15))] {
		pods = append(pods, []string{code(changedPod(pod)), code(pod.App), pod.Change, code(strings.Join(differences(pod), "\n"))})
	}
	for _, q := range since.Quotas[:min(len(since.Quotas), limit(all, 10))] {
		quotas = append(quotas, []string{code(quotaName(q.After)), code(q.After.Resource), code(q.Delta), code(useOf(q.Before)), code(useOf(q.After))})
	}
	if len(pods) == 0 {
		c.WriteString("\nNo pod changes.\n")
	}
	c.table([]string{"Pod", "App", "Change", "What differs"}, pods, len(since.Pods))
	c.table([]string{"Quota", "Key", "Change", "Before", "After"}, quotas, len(since.Quotas))
}

// code shows text verbatim in a table cell. Within <code>, a name mentions
// nobody; entities keep Markdown from reading the rest.
func code(text string) string {
	if text == "" {
		return ""
	}
	var b strings.Builder
	for _, r := range Printable(text) {
		switch {
		case r == '\n':
			b.WriteString("<br>")
		case strings.ContainsRune("\\`*_[]|~$", r):
			fmt.Fprintf(&b, "&#%d;", r)
		default:
			b.WriteString(html.EscapeString(string(r)))
		}
	}
	return "<code>" + b.String() + "</code>"
}
