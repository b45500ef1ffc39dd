package yamledit

import (
	"encoding/json"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// inline spells a value for a flow collection. In JSON that is laid out over
// several lines, it is too, continuing at the margin of the line at pos.
func (p *pass) inline(value any, old *yamlv3.Node, pos int) string {
	if !p.isJSON {
		return flowText(value, old)
	}
	if p.style.jsonIndent == "" || !isFilled(value) {
		return p.style.jsonLine(value)
	}
	var laidOut strings.Builder
	encoder := json.NewEncoder(&laidOut)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin(p.text, pos), p.style.jsonIndent)
	_ = encoder.Encode(value) // decoded values always encode
	return strings.TrimSuffix(laidOut.String(), "\n")
}

func (p *pass) replaceInFlow(at *entry, value any, anchor string) {
	old := at.value
	text := p.inline(value, old.Node, old.start)
	if anchor != "" {
		text = "&" + anchor + " " + text
	}
	switch {
	case at.key != nil && !at.marked:
		text = ": " + text
	case at.key != nil && old.start == at.mark && !p.isJSON:
		text = " " + text
	case at.parent == nil && old.isBlank():
		text += "\n"
	}
	p.splice(old.start, old.end, text)
}

// insertInFlow adds the entries of a map or a list.
func (p *pass) insertInFlow(at slot, added any) {
	into := at.into
	last := into.entries[len(into.entries)-1]
	ownLines := into.bracketed && startsLine(p.text, last.start)
	comma, colon, indent := ", ", ": ", ""
	if p.isJSON && p.style.minified {
		comma, colon = ",", ":"
	}
	if ownLines {
		indent = margin(p.text, last.start)
		comma = ",\n" + indent
	}
	spell := func(value any) string {
		if p.isJSON && !ownLines {
			return p.style.jsonLine(value)
		}
		return p.inline(value, nil, last.start)
	}
	var texts []string
	fields, _ := added.(map[string]any)
	for _, key := range orderedKeys(fields) {
		texts = append(texts, spell(key)+colon+spell(fields[key]))
	}
	elements, _ := added.([]any)
	for _, element := range elements {
		texts = append(texts, spell(element))
	}
	text := strings.Join(texts, comma)
	end := last.value.end
	next := skipSpace(p.text, end)
	switch {
	case !into.bracketed:
		p.splice(end, end, comma+text+"}")
		p.splice(last.start, last.start, "{")
	case at.index < len(into.entries):
		p.splice(into.entries[at.index].start, into.entries[at.index].start, text+comma)
	case ownLines && p.text[next] == ',' && endsLine(p.text, next+1):
		p.splice(lineEnd(p.text, next), lineEnd(p.text, next), "\n"+indent+text+",")
	case ownLines && p.text[next] != ',' && endsLine(p.text, end):
		p.splice(lineEnd(p.text, end), lineEnd(p.text, end), "\n"+indent+text)
		p.splice(end, end, p.commaAfter(last))
	default:
		p.splice(end, end, p.commaAfter(last)+comma[1:]+text)
	}
}

// commaAfter keeps a comma apart from a colon or a tag, which would take it in.
func (p *pass) commaAfter(last *entry) string {
	if last.value.isBlank() && (last.marked || last.value.start < last.value.end) {
		return " ,"
	}
	return ","
}

func (p *pass) removeFromFlow(at *entry) {
	parent := at.parent
	if !parent.bracketed {
		p.splice(at.start, at.value.end, "{}")
		return
	}
	if len(parent.entries) == 1 && !strings.Contains(p.text[parent.body:parent.end], "#") {
		p.splice(parent.body+1, parent.end-1, "")
		return
	}
	from, to := at.start, at.value.end
	comma := skipSpace(p.text, to)
	if p.text[comma] != ',' {
		// The last entry takes the comma before it along.
		comma = -1
		if at.index > 0 {
			comma = skipSpace(p.text, parent.entries[at.index-1].value.end)
		}
	}
	switch {
	case comma >= to && strings.TrimSpace(p.text[to:comma]) == "":
		to, comma = comma+1, -1
		if !endsLine(p.text, to) {
			to = skipSpace(p.text, to)
		}
	case comma >= to:
		p.splice(comma, comma+1, "")
		comma = -1
	case comma >= 0 && strings.Trim(p.text[comma+1:from], " ") == "":
		from, comma = comma, -1
	}
	if startsLine(p.text, from) && endsLine(p.text, to) {
		from, to = lineStart(p.text, from), nextLine(p.text, to)
	}
	p.splice(from, to, "")
	switch {
	case comma < 0:
	case p.text[comma+1] == '#':
		p.splice(comma, comma+1, " ") // or the value before would take the comment in
	default:
		p.splice(comma, comma+1, "")
	}
}
