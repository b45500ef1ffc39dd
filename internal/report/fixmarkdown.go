package report

import (
	"fmt"
	"io"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// FixesMarkdown writes the result of fix as the description of a pull request: what
// changes in which file and why, what to look at, and what is left.
func FixesMarkdown(w io.Writer, r *result.Result, all, withheld bool) error {
	out := &comment{}
	out.WriteString("### podtailor fix\n\n")
	if len(r.Fixes) > 0 {
		fmt.Fprintf(out, "This changes %s. With it: ", plural(len(r.Files), "file"))
	}
	fmt.Fprintf(out, "%s\n", Summary(r))
	if withheld || len(r.Fixes) == 0 {
		fmt.Fprintf(out, "\n%s\n", code(outcome(r, withheld)))
	}
	var changes, notes, unfixed, steps [][]string
	byFile := fixesIn(r)
	for _, file := range r.Files {
		for _, g := range byFile[file.File] {
			changes = append(changes, []string{
				code(file.File) + "<br>" + lineCounts(file), code(g.cause()),
				code(strings.Join(firstFew(g.edits(), limit(all, mostRows), "edit"), "\n")), g.scope() + "<br>" + code(g.examples()),
			})
		}
	}
	for _, note := range append(fixNotes(r, limit(all, mostPods)), Errors(r, all)...) {
		notes = append(notes, []string{code(note)})
	}
	for _, g := range unfixedGroups(r) {
		unfixed = append(unfixed, []string{code(g.subjects()), code(strings.Join(g[0].Reasons, "\n")), code(g[0].WayOut)})
	}
	for _, step := range r.Steps {
		steps = append(steps, []string{code(step.Text), code(step.Command)})
	}
	out.table([]string{"File", "Cause", "Change", "For"}, changes[:min(len(changes), limit(all, 40))], len(changes))
	out.table([]string{"To review"}, notes, len(notes))
	out.table([]string{"Not fixed", "Because", "Way out"}, unfixed[:min(len(unfixed), limit(all, mostPods))], len(unfixed))
	out.table([]string{"To do", "Command"}, steps, len(steps))
	out.diff(r.Diff)
	_, err := io.WriteString(w, out.String())
	return err
}

// diff folds a diff away, in a fence that none of its lines can close. One that does
// not fit is left out, since the pull request shows it.
func (c *comment) diff(text string) {
	if text = Printable(strings.ReplaceAll(text, "\r\n", "\n")); text == "" || c.Len()+len(text) > markdownBudget {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	fmt.Fprintf(c, "\n<details><summary>Diff</summary>\n\n%sdiff\n%s%s\n\n</details>\n", fence, text, fence)
}
