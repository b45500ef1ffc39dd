package yamledit

import (
	"encoding/json"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// inline spells a value for a flow collection. In JSON that is laid out over
// several lines, it is too, continuing at margin.
func (e *editor) inline(value any, old *node, margin string) string {
	if !e.isJSON {
		if old == nil {
			return flowText(value, nil)
		}
		return flowText(value, old.Node)
	}
	text := jsonText(value)
	if e.style.jsonIndent == "" {
		return text
	}
	var laidOut strings.Builder
	encoder := json.NewEncoder(&laidOut)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, e.style.jsonIndent)
	_ = encoder.Encode(json.RawMessage(text)) // it has just been encoded
	return strings.TrimSuffix(laidOut.String(), "\n")
}

func (e *editor) replaceInFlow(at *entry, value any, anchor string) {
	old := at.value
	text := e.inline(value, old, margin(e.text, old.start))
	if anchor != "" {
		text = "&" + anchor + " " + text
	}
	switch {
	case at.key != nil && !at.marked:
		text = ": " + text
	case at.key != nil && old.start == at.mark && !e.isJSON:
		text = " " + text
	case at.parent == nil && old.isBlank():
		text += "\n"
	}
	e.splice(old.start, old.end, text)
}

func (e *editor) insertInFlow(into *node, at fieldpath.Step, value any) {
	last := into.entries[len(into.entries)-1]
	ownLines, indent := into.bracketed && startsLine(e.text, last.start), margin(e.text, last.start)
	comma, colon := ", ", ": "
	if e.isJSON && !strings.Contains(e.text, `": `) {
		comma, colon = ",", ":"
	}
	text := e.inline(value, nil, indent)
	if e.isJSON && !ownLines {
		text = jsonText(value)
	}
	if at.Kind == fieldpath.ByKey {
		text = e.inline(at.Key, nil, "") + colon + text
	}
	if ownLines {
		comma = ",\n" + indent
	}
	end := last.value.end
	next := skipSpace(e.text, end)
	switch {
	case !into.bracketed:
		e.splice(end, end, comma+text+"}")
		e.splice(last.start, last.start, "{")
	case at.Kind == fieldpath.ByIndex && at.Index < len(into.entries):
		e.splice(into.entries[at.Index].start, into.entries[at.Index].start, text+comma)
	case ownLines && e.text[next] == ',' && endsLine(e.text, next+1):
		e.splice(lineEnd(e.text, next), lineEnd(e.text, next), "\n"+indent+text+",")
	case ownLines && e.text[next] != ',' && endsLine(e.text, end):
		e.splice(lineEnd(e.text, end), lineEnd(e.text, end), "\n"+indent+text)
		e.splice(end, end, e.commaAfter(last))
	default:
		e.splice(end, end, e.commaAfter(last)+comma[1:]+text)
	}
}

// commaAfter keeps a comma apart from a colon or a tag, which would take it in.
func (e *editor) commaAfter(last *entry) string {
	if last.value.isBlank() && (last.marked || last.value.start < last.value.end) {
		return " ,"
	}
	return ","
}

func (e *editor) removeFromFlow(at *entry) {
	parent := at.parent
	if !parent.bracketed {
		e.splice(at.start, at.value.end, "{}")
		return
	}
	if len(parent.entries) == 1 && !strings.Contains(e.text[parent.body:parent.end], "#") {
		e.splice(parent.body+1, parent.end-1, "")
		return
	}
	from, to := at.start, at.value.end
	comma := skipSpace(e.text, to)
	if e.text[comma] != ',' {
		// The last entry takes the comma before it along.
		comma = -1
		if i := slices.Index(parent.entries, at); i > 0 {
			comma = skipSpace(e.text, parent.entries[i-1].value.end)
		}
	}
	switch {
	case comma >= to && strings.TrimSpace(e.text[to:comma]) == "":
		to, comma = comma+1, -1
		if !endsLine(e.text, to) {
			to = skipSpace(e.text, to)
		}
	case comma >= to:
		e.splice(comma, comma+1, "")
		comma = -1
	case comma >= 0 && strings.Trim(e.text[comma+1:from], " ") == "":
		from, comma = comma, -1
	}
	if startsLine(e.text, from) && endsLine(e.text, to) {
		from, to = lineStart(e.text, from), nextLine(e.text, to)
	}
	e.splice(from, to, "")
	if comma >= 0 {
		e.splice(comma, comma+1, "")
	}
}
