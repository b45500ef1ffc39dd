package learn

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// fields is a map that keeps its order.
type fields []field

type field struct {
	key   string
	value any
}

// add leaves out what is empty.
func (f *fields) add(key string, value any) {
	if orNil(value) != nil {
		*f = append(*f, field{key, value})
	}
}

// lineWidth is how long a map or list may be to stand on one line.
const lineWidth = 110

func node(value any) (*yaml.Node, error) {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	var children []any
	switch v := value.(type) {
	case fields:
		n.Kind = yaml.MappingNode
		for _, f := range v {
			children = append(children, f.key, f.value)
		}
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(v)) {
			children = append(children, key, v[key])
		}
	case []any:
		children = v
	case []string:
		for _, text := range v {
			children = append(children, text)
		}
	case string:
		// CEL's own quotes would be doubled in single ones.
		err := n.Encode(v)
		if n.Style == yaml.SingleQuotedStyle && strings.Contains(v, "'") && !strings.Contains(v, `"`) {
			n.Style = yaml.DoubleQuotedStyle
		}
		return n, err
	default:
		return n, n.Encode(value)
	}
	for _, child := range children {
		c, err := node(child)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, c)
	}
	if width(n) <= lineWidth {
		n.Style = yaml.FlowStyle
		for _, c := range n.Content {
			if c.Style == 0 && strings.Contains(c.Value, "'") {
				c.Style = yaml.DoubleQuotedStyle
			}
		}
	}
	return n, nil
}

// share turns each long map that occurs again into an alias of the first.
func share(n *yaml.Node, key string, first map[string]*yaml.Node, anchors map[string]int) {
	if n.Kind == yaml.MappingNode && width(n) > lineWidth && identifier.MatchString(key) {
		text, _ := yaml.Marshal(n) // one that does not encode fails again as part of the whole
		if same := first[string(text)]; same != nil {
			if same.Anchor == "" {
				anchors[key]++
				same.Anchor = key + strconv.Itoa(anchors[key])
			}
			*n = yaml.Node{Kind: yaml.AliasNode, Alias: same, Value: same.Anchor}
			return
		}
		first[string(text)] = n
	}
	for i, child := range n.Content {
		if key = ""; n.Kind == yaml.MappingNode && i%2 == 1 {
			key = n.Content[i-1].Value
		}
		share(child, key, first, anchors)
	}
}

func width(n *yaml.Node) int {
	total := len(n.Value) + 2
	for _, child := range n.Content {
		total += width(child)
	}
	return total
}
