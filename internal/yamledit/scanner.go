package yamledit

import (
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// scanner finds where each node starts and ends. It follows the parser's tree
// through the text, so it never has to decide what the text means.
type scanner struct {
	text     string
	pos      int
	anchored map[*yamlv3.Node]*node
	// lost is set when the text is not what the tree says it is.
	lost bool
}

// take moves past c if that is the next token.
func (s *scanner) take(c byte) bool {
	next := skipSpace(s.text, s.pos)
	if next == len(s.text) || s.text[next] != c {
		return false
	}
	s.pos = next + 1
	return true
}

// takeIndicator is take for a character that may also start a plain scalar.
func (s *scanner) takeIndicator(c byte) bool {
	after := skipSpace(s.text, s.pos) + 1
	return (after >= len(s.text) || isSpace(s.text[after])) && s.take(c)
}

func (s *scanner) need(c byte) { s.lost = !s.take(c) || s.lost }

func (s *scanner) node(from *yamlv3.Node, holder *entry) *node {
	n := &node{Node: from, holder: holder, start: s.pos}
	if n.Anchor != "" {
		s.anchored[from] = n
	}
	if !n.isBlank() || n.Anchor != "" || n.Style != 0 {
		n.start = skipSpace(s.text, s.pos)
	}
	s.properties(n)
	if !n.isBlank() {
		s.pos = skipSpace(s.text, s.pos)
	}
	n.body = s.pos
	switch {
	case n.Kind == yamlv3.AliasNode:
		s.need('*')
		s.pos = min(s.pos+len(n.Value), len(s.text))
		if n.target = s.anchored[n.Alias]; n.target != nil {
			n.target.aliases = append(n.target.aliases, n)
		}
	case n.Kind != yamlv3.ScalarNode:
		s.collection(n)
	case n.Style&yamlv3.DoubleQuotedStyle != 0:
		s.quoted('"', `\"`, `\\`)
	case n.Style&yamlv3.SingleQuotedStyle != 0:
		s.quoted('\'', `''`, `''`)
	case n.isBlockScalar():
		s.blockScalar(n)
	default:
		s.visible(n.Value)
	}
	n.end = s.pos
	return n
}

// properties moves past a node's own anchor and tag, in either order.
func (s *scanner) properties(n *node) {
	anchor, tag := n.Anchor != "", n.Style&yamlv3.TaggedStyle != 0
	for {
		switch {
		case anchor && s.take('&'):
			anchor, s.pos = false, min(s.pos+len(n.Anchor), len(s.text))
		case tag && s.take('!'):
			for tag = false; s.pos < len(s.text) && !isSpace(s.text[s.pos]); {
				s.pos++
			}
		default:
			return
		}
	}
}

func (s *scanner) collection(n *node) {
	isMap, flow := n.Kind == yamlv3.MappingNode, n.Style&yamlv3.FlowStyle != 0
	brackets := "[]"
	if isMap {
		brackets = "{}"
	}
	n.bracketed = flow && s.take(brackets[0])
	for i := 0; i < len(n.Content) && !s.lost; i++ {
		if flow && i > 0 {
			s.need(',')
		}
		e := &entry{parent: n, index: len(n.entries), start: skipSpace(s.text, s.pos)}
		if isMap {
			s.takeIndicator('?')
			e.key = s.node(n.Content[i], e)
			e.marked = flow && s.take(':') || s.takeIndicator(':')
			i++
		} else if !flow {
			s.need('-')
			e.marked = true
		}
		e.mark = s.pos
		e.value = s.node(n.Content[i], e)
		n.entries = append(n.entries, e)
	}
	if n.bracketed {
		s.take(',')
		s.need(brackets[1])
	}
}

func (s *scanner) quoted(quote byte, escapedQuote, escapedEscape string) {
	for s.need(quote); s.pos < len(s.text); s.pos++ {
		if rest := s.text[s.pos:]; strings.HasPrefix(rest, escapedQuote) || strings.HasPrefix(rest, escapedEscape) {
			s.pos++
		} else if rest[0] == quote {
			s.pos++
			return
		}
	}
	s.lost = true
}

// visible moves past an unquoted value. Folding and indentation change only
// white space, so the other characters stand in the text one for one.
func (s *scanner) visible(value string) {
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		for s.pos < len(s.text) && isSpace(s.text[s.pos]) {
			s.pos++
		}
		if s.pos == len(s.text) || s.text[s.pos] != value[i] {
			s.lost = true
			return
		}
		s.pos++
	}
}

// blockScalar takes in those blank lines at the end that are part of the value.
func (s *scanner) blockScalar(n *node) {
	s.pos = lineEnd(s.text, s.pos)
	s.visible(n.Value)
	s.pos = lineEnd(s.text, s.pos)
	visible := strings.TrimRight(n.Value, " \t\n")
	tail := strings.TrimSuffix(n.Value[len(visible):], "\n")
	blankLines := strings.Count(tail, "\n")
	if visible == "" && n.Value != "" {
		blankLines++
	}
	for range blankLines {
		s.pos = lineEnd(s.text, nextLine(s.text, s.pos))
	}
}
