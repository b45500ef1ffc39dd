package yamledit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	yamlv3 "go.yaml.in/yaml/v3"
)

// style is how a document is laid out, for new text to follow.
type style struct {
	// mapIndent and listIndent are how much further than its key a collection
	// is indented.
	mapIndent, listIndent int
	// jsonIndent is empty for JSON on one line.
	jsonIndent string
	// minified marks JSON with no space after a colon.
	minified bool
	// quoteLines rules out block scalars.
	quoteLines bool
}

// learn takes the style from the first of each kind of collection.
func (s *style) learn(text string, root *node) {
	if s.mapIndent > 0 {
		return
	}
	first := map[yamlv3.Kind]int{}
	root.walk(func(n *node) {
		if _, seen := first[n.Kind]; !seen && n.isBlockCollection() && n.holder.key != nil {
			first[n.Kind] = max(0, column(text, n.entries[0].start)-column(text, n.holder.start))
		}
	})
	s.mapIndent, s.listIndent = cmp.Or(first[yamlv3.MappingNode], 2), first[yamlv3.SequenceNode]
	s.minified = !strings.Contains(text, `": `)
	if len(root.entries) == 0 {
		s.jsonIndent = "  "
	} else if start := root.entries[0].start; startsLine(text, start) {
		s.jsonIndent = margin(text, start)
	}
}

// mergeOf is written as a map that merges the anchor of that name.
type mergeOf string

// isFilled reports whether a value is a collection with entries.
func isFilled(value any) bool {
	fields, _ := value.(map[string]any)
	list, _ := value.([]any)
	_, isMerge := value.(mergeOf)
	return len(fields) > 0 || len(list) > 0 || isMerge
}

// block spells a value to follow the colon or dash of an entry in column
// indent. head is the rest of that line, and body the further lines, each after
// its line break. old is the node that it replaces, or nil.
func (s style) block(value any, indent int, afterDash, anchored bool, old *yamlv3.Node) (head, body string) {
	if text, ok := value.(string); ok && strings.Contains(text, "\n") && !s.quoteLines {
		if header, lines, ok := literal(text); ok {
			for _, line := range lines {
				if body += "\n"; line != "" {
					body += spaces(indent+s.mapIndent) + line
				}
			}
			return " " + header, body
		}
	}
	_, isList := value.([]any)
	switch {
	case !isFilled(value):
		return " " + scalarText(value, old, false), ""
	case afterDash && anchored:
		return "", "\n" + s.entries(value, indent+2)
	case afterDash:
		text := s.entries(value, indent+2)[indent+1:]
		end := lineEnd(text, 0)
		return text[:end], text[end:]
	case isList:
		return "", "\n" + s.entries(value, indent+s.listIndent)
	}
	return "", "\n" + s.entries(value, indent+s.mapIndent)
}

// entries spells a collection in block style, without a last line break.
func (s style) entries(value any, indent int) string {
	var lines []string
	add := func(mark string, child any) {
		head, body := s.block(child, indent, mark == "-", false, nil)
		lines = append(lines, spaces(indent)+mark+head+body)
	}
	switch value := value.(type) {
	case mergeOf:
		return spaces(indent) + "<<: *" + string(value)
	case map[string]any:
		for _, key := range orderedKeys(value) {
			add(scalarText(key, nil, false)+":", value[key])
		}
	case []any:
		for _, element := range value {
			add("-", element)
		}
	}
	return strings.Join(lines, "\n")
}

// literal returns the header and lines of a block that holds text, if one can.
func literal(text string) (header string, lines []string, ok bool) {
	body, ended := strings.CutSuffix(text, "\n")
	start := strings.TrimLeft(body, "\n")
	unprintable := func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }
	if start == "" || isSpace(start[0]) || strings.ContainsFunc(text, unprintable) {
		return "", nil, false
	}
	switch {
	case !ended:
		header = "|-"
	case strings.HasSuffix(body, "\n"):
		header = "|+"
	default:
		header = "|"
	}
	return header, strings.Split(body, "\n"), true
}

// flowText spells a value on one line.
func flowText(value any, old *yamlv3.Node) string {
	var parts []string
	switch value := value.(type) {
	case mergeOf:
		return "{<<: *" + string(value) + "}"
	case map[string]any:
		for _, key := range orderedKeys(value) {
			parts = append(parts, flowText(key, nil)+": "+flowText(value[key], nil))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, element := range value {
			parts = append(parts, flowText(element, nil))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return scalarText(value, old, true)
}

// scalarText spells a scalar or an empty collection. Text keeps the quotes of
// the old node, and gets them where YAML 1.1 or 1.2 would read something else.
func scalarText(value any, old *yamlv3.Node, inFlow bool) string {
	text, isText := value.(string)
	if !isText {
		return jsonText(value)
	}
	var was yamlv3.Style
	if old != nil {
		was = old.Style
	}
	switch {
	case was&yamlv3.DoubleQuotedStyle != 0 || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(text)
	case was&yamlv3.SingleQuotedStyle != 0, strings.Contains(text, `"`) && strings.ContainsAny(text[:1], `{["`):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case text == "<<" || inFlow && strings.ContainsAny(text, ",[]{}:?"):
		return strconv.Quote(text)
	}
	plain := node{Node: &yamlv3.Node{Kind: yamlv3.ScalarNode, Value: text}}
	if spelled, err := yamlv3.Marshal(text); err == nil && string(spelled) == text+"\n" && equal(plain.scalar(), text) {
		return text
	}
	return strconv.Quote(text)
}

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // decoded values always encode
	return strings.TrimSuffix(text.String(), "\n")
}

// jsonLine spells a value on one line, spaced as the document is.
func (s style) jsonLine(value any) string {
	if s.minified {
		return jsonText(value)
	}
	var lines bytes.Buffer
	_ = json.Indent(&lines, []byte(jsonText(value)), "", "") // it has just been encoded
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(lines.String())
}

// orderedKeys sorts keys, with those first that people write first.
func orderedKeys(fields map[string]any) []string {
	first := []string{"apiVersion", "kind", "name", "key", "operator", "value", "requests"}
	rank := func(key string) uint { return uint(slices.Index(first, key)) } // absent is largest
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}
