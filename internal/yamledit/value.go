package yamledit

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	yamlv3 "go.yaml.in/yaml/v3"
)

func equal(a, b any) bool { return reflect.DeepEqual(a, b) }

// resolved follows an alias.
func (n *node) resolved() *node {
	if n.target != nil {
		return n.target
	}
	return n
}

// content is the value of one node. Apply has decoded the whole document
// before, so its aliases are finite.
func (n *node) content() any {
	switch n = n.resolved(); n.Kind {
	case yamlv3.SequenceNode:
		list := make([]any, len(n.entries))
		for i, e := range n.entries {
			list[i] = e.value.content()
		}
		return list
	case yamlv3.MappingNode:
		fields := map[string]any{}
		for _, e := range n.entries {
			if e.isMerge() {
				maps.Copy(fields, e.merged())
			} else {
				fields[e.name()] = e.value.content()
			}
		}
		return fields
	default:
		return n.scalar()
	}
}

// mayNotBeText matches the plain scalars that YAML 1.1 may read as something else.
var mayNotBeText = regexp.MustCompile(`(?i)^(?:[^a-z]|(?:|y|n|yes|no|on|off|true|false|null)$)`)

func (n *node) scalar() any {
	spelled := n.Value
	switch {
	case n.Style&yamlv3.TaggedStyle != 0:
		spelled = n.Tag + " " + strconv.Quote(n.Value)
	case n.Style != 0 || !mayNotBeText.MatchString(n.Value):
		return n.Value
	}
	content, err := document{text: "key: " + spelled, line: 1}.decode()
	if fields, ok := content.(map[string]any); ok && err == nil {
		return fields["key"]
	}
	return n.Value
}

// name is an entry's key as JSON has it: the key y is "true".
func (e *entry) name() string { return fmt.Sprint(e.key.content()) }

func (e *entry) isMerge() bool { return e.key != nil && e.key.Tag == "!!merge" }

// merged is what a merge key brings in. Of several maps, the first wins.
func (e *entry) merged() map[string]any {
	if e.brings != nil {
		return e.brings
	}
	content := e.value.content()
	sources, ok := content.([]any)
	if !ok {
		sources = []any{content}
	}
	e.brings = map[string]any{}
	for _, source := range slices.Backward(sources) {
		fields, _ := source.(map[string]any)
		maps.Copy(e.brings, fields)
	}
	return e.brings
}
