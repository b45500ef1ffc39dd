package manifest

import (
	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Lines finds paths in a file that holds one document of any shape, such as chart
// values. The function gives the line of the nearest parent that exists, or zero.
func Lines(data []byte) func(fieldpath.Path) int {
	text, _ := Text(data) // What is no text has no lines.
	return (&document{text: text, firstLine: 1}).line
}

func (d *document) line(path fieldpath.Path) int {
	node := d.tree()
	if node == nil {
		return 0
	}
	line := node.Line
	for _, step := range path {
		label, value := descend(node, step)
		if value == nil {
			break
		}
		line, node = label.Line, value
	}
	return d.firstLine + line - 1
}

// descend returns the node that a step leads to, and the one that labels it:
// its key, or the element itself.
func descend(node *yamlv3.Node, step fieldpath.Step) (label, value *yamlv3.Node) {
	if node.Alias != nil {
		node = node.Alias
	}
	switch {
	case step.Kind == fieldpath.ByKey && node.Kind == yamlv3.MappingNode:
		return field(node, step)
	case step.Kind == fieldpath.ByIndex && node.Kind == yamlv3.SequenceNode && step.Index < len(node.Content):
		return node.Content[step.Index], node.Content[step.Index]
	case step.Kind == fieldpath.ByName && node.Kind == yamlv3.SequenceNode:
		for _, element := range node.Content {
			if _, name := descend(element, fieldpath.Step{Key: "name"}); name != nil && name.Value == step.Key {
				return element, element
			}
		}
	}
	return nil, nil
}

// field searches from the end, since the last of two equal keys wins.
func field(mapping *yamlv3.Node, step fieldpath.Step) (label, value *yamlv3.Node) {
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		if key.Value == step.Key {
			return key, value
		}
		if key.Tag != "!!merge" {
			continue
		}
		merged := []*yamlv3.Node{value}
		if value.Kind == yamlv3.SequenceNode {
			merged = value.Content
		}
		for _, source := range merged {
			if key, value := descend(source, step); value != nil {
				return key, value
			}
		}
	}
	return nil, nil
}
