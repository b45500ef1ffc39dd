package yamledit

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// comment adds each remark to the line on which the entry at its path starts,
// after any comment that is there. A line that ends within a scalar gets none.
func (e *editor) comment(remarks []Edit, content any) {
	root, err := parse(e.text, false)
	if err != nil {
		return
	}
	var wrapped []*node
	root.walk(func(n *node) {
		if n.Kind == yamlv3.ScalarNode && !n.isBlockScalar() && strings.ContainsAny(e.text[n.body:n.end], "\r\n") {
			wrapped = append(wrapped, n)
		}
	})
	byLineEnd := map[int]string{}
	for _, remark := range remarks {
		n := root.find(byPosition(remark.Path, content))
		if n == nil {
			continue
		}
		start := n.holder.start
		if n == root {
			start = n.body
		}
		end := lineEnd(e.text, start)
		words := strings.FieldsFunc(remark.Comment, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
		text := " # " + strings.Join(words, " ")
		within := slices.ContainsFunc(wrapped, func(n *node) bool { return n.body < end && end < n.end })
		if !within && !strings.Contains(e.text[start:end]+byLineEnd[end], text) {
			byLineEnd[end] += text
		}
	}
	for _, end := range slices.Backward(slices.Sorted(maps.Keys(byLineEnd))) {
		e.splice(end, end, byLineEnd[end])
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
