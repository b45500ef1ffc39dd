package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/workspace"
)

// JSON writes the report as the published JSON document.
func (r *Report) JSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// Text writes the report for people. Like diff(1), it says nothing when there
// is no difference.
func (r *Report) Text(w io.Writer, colour bool) error {
	if !r.Differs() {
		return nil
	}
	p := printer{colour: colour}
	summary := []string{p.section("object", "", r.Objects)}
	if r.Pods != nil {
		summary = append(summary, p.section("pod", "predicted ", r.Pods), p.section("quota", "use of ", r.Quotas))
	}
	p.WriteString(strings.Join(summary, " ") + "\n")
	_, err := io.WriteString(w, p.String())
	return err
}

type printer struct {
	strings.Builder
	colour bool
}

// line writes one line, marked and coloured as its change.
func (p *printer) line(indent int, change ChangeType, text string) {
	sign, colour := "~", "33"
	switch change {
	case Added:
		sign, colour = "+", "32"
	case Removed:
		sign, colour = "-", "31"
	default:
	}
	text = strings.TrimRight(sign+" "+strings.ReplaceAll(report.Printable(text), "\n", `\n`), " ")
	if p.colour {
		text = "\x1b[" + colour + "m" + text + "\x1b[0m"
	}
	p.WriteString(strings.Repeat(" ", indent) + text + "\n")
}

// section writes entries, and returns the sentence that counts them.
func (p *printer) section(noun, prefix string, entries []Entry) string {
	for _, entry := range entries {
		title := prefix + entry.String()
		if entry.Cluster != "" {
			title += " in " + entry.Cluster
		}
		// kubectl removes its files before anyone could open them.
		if file := entry.Origin.File; file != "" && !FromKubectl(filepath.Dir(file)) {
			title += "   " + entry.Origin.String()
		}
		p.line(0, entry.Change, title)
		for _, field := range entry.Fields {
			p.field(field)
		}
		p.WriteString("\n")
	}
	switch len(entries) {
	case 0:
		return "No " + noun + " differs."
	case 1:
		return "1 " + noun + " differs."
	}
	return fmt.Sprintf("%d %ss differ.", len(entries), noun)
}

func (p *printer) field(f Field) {
	oldText, wasText := f.Before.(string)
	newText, isText := f.After.(string)
	before, after := spell(f.Before), spell(f.After)
	switch {
	case f.Change == Reordered:
		oldOrder, _ := f.Before.([]string)
		newOrder, _ := f.After.([]string)
		p.line(2, Changed, fmt.Sprintf("%s: order %s → %s", f.Path, strings.Join(oldOrder, ", "), strings.Join(newOrder, ", ")))
	case f.Change == Added:
		p.value(Added, f.Path, after)
	case f.Change == Removed:
		p.value(Removed, f.Path, before)
	case wasText && isText && strings.Contains(oldText+newText, "\n"):
		p.line(2, Changed, f.Path+":")
		p.lines(strings.Split(oldText, "\n"), strings.Split(newText, "\n"))
	case before[0] == "" || after[0] == "" || len(before)+len(after) > 2:
		p.value(Removed, f.Path, before)
		p.value(Added, f.Path, after)
	default:
		p.line(2, Changed, fmt.Sprintf("%s: %s → %s", f.Path, before[0], after[0]))
	}
}

func (p *printer) value(change ChangeType, path string, lines []string) {
	p.line(2, change, path+": "+lines[0])
	for _, line := range lines[1:] {
		p.line(2, change, "  "+line)
	}
}

// lines writes the changed lines of a long text, with their numbers.
func (p *printer) lines(before, after []string) {
	for _, c := range workspace.ChangedLines(before, after) {
		for i := c.Start; i < c.End; i++ {
			p.line(4, Removed, fmt.Sprintf("%3d  %s", i+1, visible(before[i])))
		}
		for i := c.ReplStart; i < c.ReplEnd; i++ {
			p.line(4, Added, fmt.Sprintf("%3d  %s", i+1, visible(after[i])))
		}
	}
}

// visible quotes a line whose end could not be seen.
func visible(line string) string {
	if line == "" || strings.TrimRight(line, " \t") != line {
		return strconv.Quote(line)
	}
	return line
}

// spell returns a value as YAML: what follows its key, then any further lines.
func spell(value any) []string {
	text, _ := json.Marshal(value) // meanings always encode
	if long, isText := value.(string); isText && !strings.Contains(long, "\n") && len(long) > 60 {
		return []string{string(text)} // YAML would fold it
	}
	block := len(text) > 2 && (text[0] == '{' || text[0] == '[')
	if spelled, err := yaml.JSONToYAML(text); err == nil {
		text = spelled
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if block {
		return slices.Insert(lines, 0, "")
	}
	return lines
}
