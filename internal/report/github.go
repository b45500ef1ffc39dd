package report

import (
	"fmt"
	"io"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// mostAnnotations is how many GitHub shows for one job.
const mostAnnotations = 50

// GitHub writes the workflow commands that annotate a pull request's lines. The
// findings of one cause on one line are one annotation. Unless all are asked
// for, it stops where GitHub would.
func GitHub(w io.Writer, r *result.Result, all bool) error {
	var lines []string
	faults, unreachable := failuresOf(r)
	for _, apps := range faults {
		lines = append(lines, annotation("error", inRepository(apps[0].Origin), "podtailor", faultText(apps)))
	}
	if len(unreachable) > 0 {
		lines = append(lines, annotation("error", inRepository(unreachable[0].Origin), "podtailor", unreachableText(unreachable)+"\nsuch as "+unreachable[0].Reason))
	}
	for _, c := range causesOf(r) {
		for _, same := range largestFirst(result.GroupBy(c, func(e entry) result.Origin { return place(e.Finding) })) {
			lines = append(lines, annotations(same)...)
		}
	}
	if most := limit(all, mostAnnotations); len(lines) > most {
		lines = append(lines[:most], annotation("notice", result.Origin{}, "podtailor", "Left out: "+plural(len(lines)-most, "more annotation")+". --all writes them."))
	}
	for _, text := range firstFew(caveats(r), limit(all, mostRows), "note") {
		lines = append(lines, annotation("notice", result.Origin{}, "podtailor", text))
	}
	_, err := io.WriteString(w, strings.Join(lines, "")+Summary(r)+"\n")
	return err
}

// annotations words the findings of one cause on one line, each complaint once.
func annotations(entries []entry) []string {
	var lines []string
	for _, same := range result.GroupBy(entries, entry.unnamed) {
		e, command := same[0], "warning"
		if e.Severity == result.Error {
			command = "error"
		}
		text := details(e.pod, e.Finding)
		if len(same) > 1 {
			text += "\nfor " + cause(same).scope() + ": " + cause(same).examples()
		}
		lines = append(lines, annotation(command, place(e.Finding), headline(e.pod, e.Finding)+" ("+ruleID(e.Finding)+")", text))
	}
	return lines
}

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

func annotation(command string, at result.Origin, title, text string) string {
	position := ""
	if at.File != "" {
		position = fmt.Sprintf("file=%s,line=%d,", escapeProperty(Printable(at.File)), at.Line)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s\n", command, position, escapeProperty(Printable(title)), escapeData(Printable(text)))
}
