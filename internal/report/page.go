package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// style is an ANSI graphic rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

const labelWidth = 12

// page builds terminal output. All text passes through paint.
type page struct {
	strings.Builder
	colour bool
}

// Printable returns text with control characters, other than line ends and
// tabs, spelled as escapes.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// paint makes text safe for one line, and styles it.
func (p *page) paint(s style, text string) string {
	text = strings.ReplaceAll(Printable(text), "\n", `\n`)
	if !p.colour || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line writes painted parts, leaving out empty ones.
func (p *page) line(parts ...string) {
	text := strings.TrimRight(strings.Join(parts, ""), " ")
	// GitHub Actions would take such a line for a command.
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\::`, 1)
	}
	p.WriteString(text + "\n")
}

// gap separates blocks by one empty line.
func (p *page) gap() {
	if text := p.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.WriteString("\n")
	}
}

// row writes an indented label and its text, which may span lines.
func (p *page) row(labelStyle style, label string, textStyle style, text string) {
	for part := range strings.Lines(strings.TrimSpace(text)) {
		p.line("  ", p.paint(labelStyle, fmt.Sprintf("%-*s", labelWidth-1, label)), " ", p.paint(textStyle, strings.TrimRight(part, "\r\n")))
		label = ""
	}
}

func (p *page) lines() int { return strings.Count(p.String(), "\n") }

// limit is most, unless the user asked for all.
func limit(all bool, most int) int {
	if all {
		return math.MaxInt
	}
	return most
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "y") && !strings.ContainsAny(noun[max(len(noun)-2, 0):], "aeou"):
		return strconv.Itoa(n) + " " + noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "s"):
		return strconv.Itoa(n) + " " + noun + "es"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// some lists a few names, and counts the rest.
func some(names []string) string {
	const most = 4
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
