package yamledit

import (
	"slices"
	"strings"
	"unicode"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// commented adds each remark to the line on which the entry at its path starts,
// after any comment that is there. A line that ends within a scalar gets none.
func (d document) commented(remarks []Edit, content any) (document, error) {
	root, err := parse(d.text, false)
	if err != nil {
		return d, err
	}
	var lineEnds []int
	for pos := 0; pos < len(d.text); pos = nextLine(d.text, pos) {
		lineEnds = append(lineEnds, lineEnd(d.text, pos))
	}
	lineOf := func(pos int) int {
		line, _ := slices.BinarySearch(lineEnds, pos)
		return line
	}
	byLine := map[int][]Edit{}
	for _, remark := range remarks {
		switch n := root.find(byPosition(remark.Path, content)); n {
		case nil:
		case root:
			byLine[lineOf(n.body)] = append(byLine[lineOf(n.body)], remark)
		default:
			byLine[lineOf(n.holder.start)] = append(byLine[lineOf(n.holder.start)], remark)
		}
	}
	root.walk(func(n *node) {
		for line := lineOf(n.body); n.Kind == yamlv3.ScalarNode && !n.isBlockScalar() && line < lineOf(n.end); line++ {
			delete(byLine, line)
		}
	})
	p := pass{document: d}
	for line, remarks := range byLine {
		end := lineEnds[line]
		if text := " # " + oneComment(remarks); !strings.Contains(d.text[lineStart(d.text, end):end], text) {
			p.splice(end, end, text)
		}
	}
	return p.spliced()
}

// oneComment words the remarks of one line. Where they differ, as they may in
// flow style, each names its keys, and a label that they share stands once.
func oneComment(remarks []Edit) string {
	var comments []string
	keys := map[string][]string{}
	for _, remark := range remarks {
		if keys[remark.Comment] == nil {
			comments = append(comments, remark.Comment)
		}
		keys[remark.Comment] = append(keys[remark.Comment], remark.Path[max(len(remark.Path)-2, 0):].String())
	}
	if label, _, _ := strings.Cut(comments[0], ": "); len(comments) > 1 {
		for i, comment := range comments {
			slices.Sort(keys[comment])
			comments[i] += " (" + strings.Join(slices.Compact(keys[comment]), ", ") + ")"
			if i > 0 {
				comments[i] = strings.TrimPrefix(comments[i], label+": ")
			}
		}
	}
	words := strings.FieldsFunc(strings.Join(comments, "; "), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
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
