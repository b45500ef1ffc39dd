package yamledit

import (
	"encoding/json"
	"errors"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// node is a YAML node with its place in the text, which the parser does not give.
type node struct {
	*yamlv3.Node
	// start is before any anchor or tag, and body after them.
	start, body, end int
	entries          []*entry
	// bracketed marks a flow collection. The pair in [a: b] has no brackets.
	bracketed bool
	// target is the node that an alias names, and aliases are those that name
	// this one, in order.
	target  *node
	aliases []*node
	// holder is the entry whose key or value this is. The root has one too.
	holder *entry
	// index is made when a key is first looked up.
	index *keyIndex
}

// entry is a map's key with its value, or a list's element.
type entry struct {
	// parent is nil for the root, and key is nil in a list.
	parent, key, value *node
	// mark is just after the colon or the dash, where there is one.
	start, mark int
	marked      bool
	// index is the position among the parent's entries.
	index int
	// brings is what a merge key brings in, once that is known.
	brings map[string]any
}

// inFlow reports whether the entry stands between brackets.
func (e *entry) inFlow() bool { return e.parent != nil && e.parent.Style&yamlv3.FlowStyle != 0 }

func (n *node) isBlockScalar() bool { return n.Style&(yamlv3.LiteralStyle|yamlv3.FoldedStyle) != 0 }

func (n *node) isBlockCollection() bool { return len(n.entries) > 0 && n.Style&yamlv3.FlowStyle == 0 }

// isBlank reports whether the node is a null that is written as nothing.
func (n *node) isBlank() bool {
	return n.Kind == yamlv3.ScalarNode && n.Value == "" && n.Style&^yamlv3.TaggedStyle == 0
}

// walk visits n and all that is written within it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, e := range n.entries {
		if e.key != nil {
			e.key.walk(visit)
		}
		e.value.walk(visit)
	}
}

var errUnsupported = errors.New("this part of the file cannot be edited without harm to the rest: make the change by hand")

// parse returns the root of a document. An empty one is a blank at its end.
func parse(text string, isJSON bool) (*node, error) {
	var tree yamlv3.Node
	if isJSON && strings.TrimSpace(text) != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		tree.Content = append(tree.Content, jsonTree(decoder))
	} else if yamlv3.Unmarshal([]byte(text), &tree) != nil {
		return nil, errUnsupported
	}
	s := scanner{text: text, anchored: map[*yamlv3.Node]*node{}}
	if len(tree.Content) == 0 {
		s.pos, tree.Content = len(text), append(tree.Content, &yamlv3.Node{Kind: yamlv3.ScalarNode})
	} else if next := skipSpace(text, 0); strings.HasPrefix(text[next:], "---") && column(text, next) == 0 {
		s.pos = next + len("---")
	}
	root := &entry{start: s.pos, mark: s.pos}
	root.value = s.node(tree.Content[0], root)
	if s.lost {
		return nil, errUnsupported
	}
	return root.value, nil
}

// jsonTree reads valid JSON, not all of which the YAML parser takes.
func jsonTree(decoder *json.Decoder) *yamlv3.Node {
	token, _ := decoder.Token() // split has seen that it is valid
	switch token := token.(type) {
	case json.Delim:
		n := &yamlv3.Node{Kind: yamlv3.MappingNode, Style: yamlv3.FlowStyle}
		if token == '[' {
			n.Kind = yamlv3.SequenceNode
		}
		for decoder.More() {
			n.Content = append(n.Content, jsonTree(decoder))
		}
		_, _ = decoder.Token()
		return n
	case string:
		return &yamlv3.Node{Kind: yamlv3.ScalarNode, Style: yamlv3.DoubleQuotedStyle, Value: token}
	default:
		return &yamlv3.Node{Kind: yamlv3.ScalarNode, Value: jsonText(token)}
	}
}
