package yamledit

import (
	"strings"
	"unicode"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// comment adds a remark to the line on which the entry at path starts, after
// any comment that is there. A line that ends within a scalar gets none.
func (e *editor) comment(path fieldpath.Path, content any, remark string) {
	root, err := parse(e.text, false)
	if err != nil {
		return
	}
	n := root.find(byPosition(path, content))
	if n == nil {
		return
	}
	start := n.holder.start
	if n == root {
		start = n.body
	}
	end, free := lineEnd(e.text, start), true
	root.walk(func(n *node) {
		if n.Kind == yamlv3.ScalarNode && !n.isBlockScalar() && n.body < end && end < n.end {
			free = false
		}
	})
	remark = "# " + strings.Join(strings.FieldsFunc(remark, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if free && !strings.Contains(e.text[start:end], remark) {
		e.splice(end, end, " "+remark)
	}
}

// byPosition replaces the names of list elements in a path. One that does not
// exist gets the position past the end.
func byPosition(path fieldpath.Path, content any) fieldpath.Path {
	out := path.Join(nil)
	for i, step := range out {
		if step.Kind != fieldpath.ByName {
			continue
		}
		parent, _ := out[:i].Get(content)
		list, _ := parent.([]any)
		position := 0
		for position < len(list) && nameOf(list[position]) != step.Key {
			position++
		}
		out[i] = fieldpath.Step{Kind: fieldpath.ByIndex, Index: position}
	}
	return out
}
