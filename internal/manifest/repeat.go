package manifest

import (
	"fmt"
	"slices"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// maxRepeats bounds those that are kept for one document.
const maxRepeats = 100

// Repeat is a key that one map holds twice. kubectl and Helm keep the later
// value without a word, and Kustomize refuses the document.
type Repeat struct {
	Path fieldpath.Path
	// The lines are zero in a generated object.
	FirstLine, Line int
	// Same says that both have one scalar value, so that nothing is lost.
	Same bool
}

func (r Repeat) String() string {
	last := len(r.Path) - 1
	text := fmt.Sprintf("key %q is given twice", r.Path[last].Key)
	switch {
	case r.Line != r.FirstLine:
		text += fmt.Sprintf(", on lines %d and %d", r.FirstLine, r.Line)
	case last > 0:
		text += " under " + r.Path[:last].String()
	}
	return text
}

// Repeats lists the keys that the object's text holds twice.
func (o *Object) Repeats() []Repeat { return o.repeats }

// repeatsWithin picks those of one item of a List.
func repeatsWithin(repeats []Repeat, item fieldpath.Path) []Repeat {
	var within []Repeat
	for _, r := range repeats {
		if len(r.Path) > len(item) && r.Path.HasPrefix(item) {
			r.Path = r.Path[len(item):]
			within = append(within, r)
		}
	}
	return within
}

// findRepeats follows no alias, and lets a key override a merged one.
func (d *document) findRepeats() []Repeat {
	var (
		repeats []Repeat
		at      fieldpath.Path
		visit   func(*yamlv3.Node)
	)
	descend := func(step fieldpath.Step, node *yamlv3.Node) {
		at = append(at, step)
		visit(node)
		at = at[:len(at)-1]
	}
	visit = func(node *yamlv3.Node) {
		if node.Kind == yamlv3.SequenceNode {
			for i, element := range node.Content {
				descend(fieldpath.Step{Kind: fieldpath.ByIndex, Index: i}, element)
			}
		}
		if node.Kind != yamlv3.MappingNode {
			return
		}
		seen := map[string]int{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if first, ok := seen[key.Value]; ok && key.Tag != "!!merge" && len(repeats) < maxRepeats {
				was, is := node.Content[first+1], node.Content[i+1]
				repeats = append(repeats, Repeat{
					Path:      slices.Clone(at).Key(key.Value),
					FirstLine: d.firstLine + node.Content[first].Line - 1, Line: d.firstLine + key.Line - 1,
					Same: was.Kind == yamlv3.ScalarNode && is.Kind == yamlv3.ScalarNode && was.Value == is.Value,
				})
			}
			seen[key.Value] = i
		}
		for i := 0; i < len(node.Content); i += 2 {
			descend(fieldpath.Step{Key: node.Content[i].Value}, node.Content[i+1])
		}
	}
	if root := d.tree(); root != nil {
		visit(root)
	}
	return repeats
}

// checkSeparators refuses two objects that ran together, as `cat a.yaml b.yaml`
// leaves them. The first would be lost.
func checkSeparators(o *Object) error {
	for _, r := range o.repeats {
		if slices.Equal(r.Path, fieldpath.Keys("kind")) {
			return fmt.Errorf("line %d: %s; put a line of --- between two objects", r.Line, r)
		}
	}
	return nil
}
