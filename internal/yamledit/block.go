package yamledit

import (
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// replaceInBlock writes a new value for an entry of a block collection, or for
// the root.
func (e *editor) replaceInBlock(at *entry, value any, anchor string) {
	old := at.value
	if at.parent == nil {
		e.replaceRoot(old, value)
		return
	}
	if anchor != "" {
		anchor = " &" + anchor
	}
	indent, end := column(e.text, at.start), lineEnd(e.text, old.end)
	if text, ok := value.(string); ok && e.rewriteLiteral(at, text) {
		return
	}
	s := e.styleBefore(end, indent)
	head, body := s.block(value, indent, at.key == nil, anchor != "", old.Node)
	if !at.marked {
		head, body = "", "\n"+spaces(indent)+":"+head+body
	}
	oneLine := !old.isBlockCollection() && !old.isBlockScalar()
	if oneLine && body == "" && !old.isBlank() && old.start > at.mark {
		e.splice(old.start, old.end, (anchor + head)[1:])
		return
	}
	// The comments between the mark and the old value stay above the new one.
	comments := commentsIn(e.text[at.mark:old.body])
	if oneLine {
		comments = append(comments, commentsIn(e.text[old.end:end])...)
	} else if old.isBlockScalar() {
		comments = append(comments, commentsIn(e.text[old.body:lineEnd(e.text, old.body)])...)
	}
	e.splice(at.mark, end, anchor+head+strings.Join(comments, "")+body)
}

// commentsIn returns the comments of text that holds no scalar, each with the
// white space that sets it off on its line.
func commentsIn(text string) []string {
	var comments []string
	for line := range strings.Lines(text) {
		if before, comment, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "#"); ok {
			gap := before[len(strings.TrimRight(before, " \t")):]
			if gap == "" || len(comments) > 0 {
				gap = " "
			}
			comments = append(comments, gap+"#"+comment)
		}
	}
	return comments
}

func (e *editor) replaceRoot(old *node, value any) {
	text := flowText(value, nil)
	if isFilled(value) {
		text = e.style.entries(value, 0)
	}
	switch {
	case old.isBlank() && column(e.text, old.end) == 0:
		e.splice(old.end, old.end, text+"\n")
	case column(e.text, old.start) > len(margin(e.text, old.start)):
		e.splice(old.start, old.end, "\n"+text)
	default:
		first, rest, more := strings.Cut(text, "\n")
		end := lineEnd(e.text, old.end)
		if first += e.text[old.end:end]; more {
			first += "\n" + rest
		}
		e.splice(lineStart(e.text, old.start), end, first)
	}
}

// styleBefore is the style for text that ends at pos. A block scalar would take
// in a comment that follows it and is indented further than its key.
func (e *editor) styleBefore(pos, indent int) style {
	s := e.style
	next := len(e.text) - len(strings.TrimLeft(e.text[pos:], " \t\r\n"))
	if next < len(e.text) && e.text[next] == '#' && column(e.text, next) > indent {
		s.quoteLines = true
	}
	return s
}

// rewriteLiteral changes the text of a literal block and keeps its indentation
// and blank lines. It reports whether it could.
func (e *editor) rewriteLiteral(at *entry, text string) bool {
	old := at.value
	header, lines, ok := literal(text)
	first := nextLine(e.text, old.body)
	if !ok || e.style.quoteLines || old.Style != yamlv3.LiteralStyle || strings.TrimSpace(old.Value) == "" {
		return false
	}
	written := e.text[old.body:lineEnd(e.text, old.body)]
	indicators := len(written) - len(strings.TrimLeft(written, "|+-"))
	// The lines of the value stand in the text one for one.
	oldLines, indent := strings.Split(old.Value, "\n"), ""
	var blanks []string
	for i, pos := 0, first; pos <= old.end && pos < len(e.text) && i < len(oldLines); i, pos = i+1, nextLine(e.text, pos) {
		line := e.text[pos:lineEnd(e.text, pos)]
		if oldLines[i] == "" {
			blanks = append(blanks, line)
		} else {
			indent = strings.TrimSuffix(line, oldLines[i])
		}
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + line
		} else if len(blanks) > 0 {
			lines[i], blanks = blanks[0], blanks[1:]
		}
	}
	endsFile := old.end == len(e.text)
	e.splice(first, old.end, strings.Join(lines, "\n"))
	// Where both headers give the same text, the user's stays.
	if header == "|" && strings.Contains(written[:indicators], "+") || header == "|-" && endsFile && !strings.HasSuffix(old.Value, "\n") {
		return true
	}
	rest := strings.Replace(strings.Replace(written[1:min(3, len(written))], "-", "", 1), "+", "", 1)
	e.splice(old.body, old.body+min(3, len(written)), header+rest)
	return true
}

func (e *editor) insertInBlock(into *node, at fieldpath.Step, value any) {
	indent := column(e.text, into.entries[0].start)
	var one any = map[string]any{at.Key: value}
	if at.Kind == fieldpath.ByIndex {
		one = []any{value}
	}
	previous := into.entries[len(into.entries)-1]
	switch {
	case at.Kind == fieldpath.ByIndex && at.Index == 0:
		start := into.entries[0].start
		e.splice(start, start, e.style.entries(one, indent)[indent:]+"\n"+spaces(indent))
		return
	case at.Kind == fieldpath.ByIndex:
		previous = into.entries[min(at.Index, len(into.entries))-1]
	}
	end := lineEnd(e.text, previous.value.end)
	// Comments that are indented further belong to the entry above.
	for next := nextLine(e.text, end); next < len(e.text); next = nextLine(e.text, next) {
		if width := len(margin(e.text, next)); width <= indent || !strings.HasPrefix(e.text[next+width:], "#") {
			break
		}
		end = lineEnd(e.text, next)
	}
	e.splice(end, end, "\n"+e.styleBefore(end, indent).entries(one, indent))
}

func (e *editor) removeFromBlock(at *entry) {
	parent, end := at.parent, lineEnd(e.text, at.value.end)
	only := len(parent.entries) == 1
	empty := "{}"
	if at.key == nil {
		empty = "[]"
	}
	switch holder := parent.holder; {
	case only && (holder.parent == nil || !startsLine(e.text, at.start)):
		e.splice(at.start, end, empty)
	case only:
		e.splice(lineStart(e.text, at.start), nextLine(e.text, end), "")
		after := holder.mark
		if parent.start < parent.body {
			properties, _, _ := strings.Cut(e.text[parent.start:lineEnd(e.text, parent.start)], "#")
			after = parent.start + len(strings.TrimRight(properties, " \t"))
		}
		e.splice(after, after, " "+empty)
	case startsLine(e.text, at.start):
		e.splice(lineStart(e.text, at.start), nextLine(e.text, end), "")
	case strings.TrimSpace(e.text[end:parent.entries[1].start]) == "":
		// The next entry moves up beside the dash.
		e.splice(at.start, parent.entries[1].start, "")
	default:
		e.splice(len(strings.TrimRight(e.text[:at.start], " ")), end, "")
	}
}
