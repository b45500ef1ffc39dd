package report

import (
	"fmt"
	"html"
	"io"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// markdownBudget keeps a report under the 65,536 characters of a GitHub comment.
const markdownBudget = 60_000

// Markdown writes a comment for a pull request: errors first, as many findings
// as fit, and a count of the rest.
func Markdown(w io.Writer, r *result.Result) error {
	var rows []string
	for _, message := range r.Errors {
		rows = append(rows, fmt.Sprintf("| unreadable | | | %s | |\n", code(message)))
	}
	for _, severity := range []result.Severity{result.Error, result.Undecided, result.Warning} {
		for pod, f := range r.All() {
			if f.Severity == severity && f.Waived == "" {
				rows = append(rows, fmt.Sprintf("| %s | %s | %s | %s | %s |\n",
					severity, code(subject(pod, f)), code(ruleID(f)), code(details(pod, f)), code(place(f).String())))
			}
		}
	}
	for _, text := range caveats(r) {
		rows = append(rows, fmt.Sprintf("| note | | | %s | |\n", code(text)))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "### podtailor\n\n%s\n", Summary(r))
	if len(rows) > 0 {
		out.WriteString("\n| Severity | About | Rule | Finding | Where |\n|---|---|---|---|---|\n")
	}
	for i, row := range rows {
		if out.Len()+len(row) > markdownBudget {
			fmt.Fprintf(&out, "\nLeft out: %s.\n", plural(len(rows)-i, "more finding"))
			break
		}
		out.WriteString(row)
	}
	_, err := io.WriteString(w, out.String())
	return err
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
