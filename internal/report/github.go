package report

import (
	"fmt"
	"io"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// GitHub writes the workflow commands that annotate a pull request's lines.
func GitHub(w io.Writer, r *result.Result) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(Printable(text)))
	}
	var out strings.Builder
	for pod, f := range r.All() {
		if f.Waived != "" {
			continue
		}
		command := "warning"
		if f.Severity == result.Error {
			command = "error"
		}
		fmt.Fprintf(&out, "::%s ", command)
		if at := place(f); at.File != "" {
			fmt.Fprintf(&out, "file=%s,line=%d,", property(at.File), at.Line)
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property(headline(pod, f)+" ("+ruleID(f)+")"), data(details(pod, f)))
	}
	for _, message := range r.Errors {
		fmt.Fprintf(&out, "::error title=podtailor::%s\n", data(Printable(message)))
	}
	for _, text := range caveats(r) {
		fmt.Fprintf(&out, "::notice title=podtailor::%s\n", data(Printable(text)))
	}
	_, err := io.WriteString(w, out.String()+Summary(r)+"\n")
	return err
}
