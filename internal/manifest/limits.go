package manifest

import (
	"bytes"
	"fmt"
	"regexp"

	yamlv3 "go.yaml.in/yaml/v3"
)

const (
	// MaxDepth is the deepest nesting of maps and lists. The largest CRDs reach
	// about 50.
	MaxDepth = 200
	// MaxAliasGrowth is how many bytes aliases may add to one document. An API
	// server takes no object over 3 MiB.
	MaxAliasGrowth = 16 << 20
)

var anchor, alias = regexp.MustCompile(`&[\w-]`), regexp.MustCompile(`\*[\w-]`)

// CheckAliases refuses YAML whose aliases would expand past the limit, before
// another library reads it. Any other fault is left for that library to report.
func CheckAliases(data []byte) error {
	if !bytes.Contains(data, []byte("&")) {
		return nil
	}
	text, err := Text(data)
	if err != nil || !anchor.Match(text) || !alias.Match(text) {
		return err
	}
	for decoder := yamlv3.NewDecoder(bytes.NewReader(text)); ; {
		var root yamlv3.Node
		if decoder.Decode(&root) != nil {
			return nil
		}
		if err := checkGrowth(&root, len(text), root.Line); err != nil {
			return err
		}
	}
}

func (d *document) checkAliases() error {
	if !anchor.Match(d.text) || d.tree() == nil {
		return nil
	}
	return checkGrowth(d.tree(), len(d.text), d.contentLine())
}

// checkGrowth counts bytes. The parser's own guard counts nodes, so it misses
// many aliases of a long text.
func checkGrowth(root *yamlv3.Node, length, line int) error {
	limit := length + MaxAliasGrowth
	sizes := map[*yamlv3.Node]int{}
	var size func(*yamlv3.Node) int
	size = func(n *yamlv3.Node) int {
		if n.Alias != nil {
			return sizes[n.Alias]
		}
		total := len(n.Value) + 1
		for _, child := range n.Content {
			total = min(total+size(child), limit+1)
		}
		if n.Anchor != "" {
			sizes[n] = total
		}
		return total
	}
	if size(root) > limit {
		return fmt.Errorf("line %d: aliases expand past the limit of %d MiB", line, MaxAliasGrowth>>20)
	}
	return nil
}

func errTooDeep(line int) error {
	return fmt.Errorf("line %d: nested deeper than the limit of %d levels", line, MaxDepth)
}

func deeperThan(value any, depth int) bool {
	if depth < 0 {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if deeperThan(child, depth-1) {
				return true
			}
		}
	case []any:
		for _, child := range value {
			if deeperThan(child, depth-1) {
				return true
			}
		}
	}
	return false
}
