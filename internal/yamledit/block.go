package yamledit

import (
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// replaceInBlock writes a new value for an entry of a block collection, or for
// the root.
func (p *pass) replaceInBlock(at *entry, value any, anchor string) {
	old := at.value
	if at.parent == nil {
		p.replaceRoot(old, value)
		return
	}
	if anchor != "" {
		anchor = " &" + anchor
	}
	indent, end := column(p.text, at.start), lineEnd(p.text, old.end)
	if text, ok := value.(string); ok && p.rewriteLiteral(at, text) {
		return
	}
	s := p.styleBefore(end, indent)
	head, body := s.block(value, indent, at.key == nil, anchor != "", old.Node)
	if !at.marked {
		head, body = "", "\n"+spaces(indent)+":"+head+body
	}
	oneLine := !old.isBlockCollection() && !old.isBlockScalar()
	if oneLine && body == "" && !old.isBlank() && old.start > at.mark {
		p.splice(old.start, old.end, (anchor + head)[1:])
		return
	}
	// The comments between the mark and the old value stay above the new one.
	comments := commentsIn(p.text[at.mark:old.body])
	if oneLine {
		comments = append(comments, commentsIn(p.text[old.end:end])...)
	} else if old.isBlockScalar() {
		comments = append(comments, commentsIn(p.text[old.body:lineEnd(p.text, old.body)])...)
	}
	p.splice(at.mark, end, anchor+head+strings.Join(comments, "")+body)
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

func (p *pass) replaceRoot(old *node, value any) {
	text := flowText(value, nil)
	if isFilled(value) {
		text = p.style.entries(value, 0)
	}
	switch {
	case old.isBlank() && column(p.text, old.end) == 0:
		p.splice(old.end, old.end, text+"\n")
	case column(p.text, old.start) > len(margin(p.text, old.start)):
		p.splice(old.start, old.end, "\n"+text)
	default:
		first, rest, more := strings.Cut(text, "\n")
		end := lineEnd(p.text, old.end)
		if first += p.text[old.end:end]; more {
			first += "\n" + rest
		}
		p.splice(lineStart(p.text, old.start), end, first)
	}
}

// styleBefore is the style for text that ends at pos. A block scalar would take
// in a comment that follows it and is indented further than its key.
func (p *pass) styleBefore(pos, indent int) style {
	s := p.style
	next := len(p.text) - len(strings.TrimLeft(p.text[pos:], " \t\r\n"))
	if next < len(p.text) && p.text[next] == '#' && column(p.text, next) > indent {
		s.quoteLines = true
	}
	return s
}

// rewriteLiteral changes the text of a literal block and keeps its indentation
// and blank lines. It reports whether it could.
func (p *pass) rewriteLiteral(at *entry, text string) bool {
	old := at.value
	header, lines, ok := literal(text)
	first := nextLine(p.text, old.body)
	if !ok || p.style.quoteLines || old.Style != yamlv3.LiteralStyle || strings.TrimSpace(old.Value) == "" {
		return false
	}
	written := p.text[old.body:lineEnd(p.text, old.body)]
	indicators := len(written) - len(strings.TrimLeft(written, "|+-"))
	// The lines of the value stand in the text one for one.
	oldLines, indent := strings.Split(old.Value, "\n"), ""
	var blanks []string
	for i, pos := 0, first; pos <= old.end && pos < len(p.text) && i < len(oldLines); i, pos = i+1, nextLine(p.text, pos) {
		line := p.text[pos:lineEnd(p.text, pos)]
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
	endsFile := old.end == len(p.text)
	p.splice(first, old.end, strings.Join(lines, "\n"))
	// Where both headers give the same text, the user's stays.
	if header == "|" && strings.Contains(written[:indicators], "+") || header == "|-" && endsFile && !strings.HasSuffix(old.Value, "\n") {
		return true
	}
	rest := strings.Replace(strings.Replace(written[1:min(3, len(written))], "-", "", 1), "+", "", 1)
	p.splice(old.body, old.body+min(3, len(written)), header+rest)
	return true
}

// insertInBlock adds the entries of a map or a list.
func (p *pass) insertInBlock(at slot, added any) {
	first := at.into.entries[0].start
	indent := column(p.text, first)
	if at.index == 0 {
		p.splice(first, first, p.style.entries(added, indent)[indent:]+"\n"+spaces(indent))
		return
	}
	end := lineEnd(p.text, at.into.entries[at.index-1].value.end)
	// Comments that are indented further belong to the entry above.
	for next := nextLine(p.text, end); next < len(p.text); next = nextLine(p.text, next) {
		if width := len(margin(p.text, next)); width <= indent || !strings.HasPrefix(p.text[next+width:], "#") {
			break
		}
		end = lineEnd(p.text, next)
	}
	p.splice(end, end, "\n"+p.styleBefore(end, indent).entries(added, indent))
}

func (p *pass) removeFromBlock(at *entry) {
	parent, end := at.parent, lineEnd(p.text, at.value.end)
	only := len(parent.entries) == 1
	empty := "{}"
	if at.key == nil {
		empty = "[]"
	}
	switch holder := parent.holder; {
	case only && (holder.parent == nil || !startsLine(p.text, at.start)):
		p.splice(at.start, end, empty)
	case only:
		p.splice(lineStart(p.text, at.start), nextLine(p.text, end), "")
		after := holder.mark
		if parent.start < parent.body {
			properties, _, _ := strings.Cut(p.text[parent.start:lineEnd(p.text, parent.start)], "#")
			after = parent.start + len(strings.TrimRight(properties, " \t"))
		}
		p.splice(after, after, " "+empty)
	case startsLine(p.text, at.start):
		p.splice(lineStart(p.text, at.start), nextLine(p.text, end), "")
	case strings.TrimSpace(p.text[end:parent.entries[1].start]) == "":
		// The next entry moves up beside the dash.
		p.splice(at.start, parent.entries[1].start, "")
	default:
		p.splice(len(strings.TrimRight(p.text[:at.start], " ")), end, "")
	}
}
