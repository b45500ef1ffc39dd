package setting

import (
	"fmt"
	"regexp"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// maxText bounds the strings that are looked into. Longer ones are dashboards
// and scripts.
const maxText = 32 << 10

var (
	action      = regexp.MustCompile(`\{\{.*?\}\}`)
	looksLikeIt = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:- |[\[{]|[\w./"-]+:\s)`)
)

// text is a string that holds a YAML map or list, and perhaps template actions.
// The zero value is an empty string.
type text struct {
	content any
	// actions alternate between the word that stands for an action in content,
	// and the action.
	actions []string
}

// decodeText returns nil for a string that holds no map or list.
func decodeText(s string) *text {
	if len(s) > maxText || !looksLikeIt.MatchString(s) {
		return nil
	}
	t := &text{}
	masked := action.ReplaceAllStringFunc(s, func(found string) string {
		word := fmt.Sprintf("podtailorAction%dx", len(t.actions))
		t.actions = append(t.actions, word, found)
		return word
	})
	data, err := yaml.YAMLToJSON([]byte(masked))
	if err != nil || utiljson.Unmarshal(data, &t.content) != nil || !isStructured(t.content) {
		return nil
	}
	return t
}

// encode writes new content, with the actions back in their places.
func (t *text) encode(content any) string {
	// Content comes from JSON, so it can be encoded.
	data, _ := yaml.Marshal(content)
	return strings.NewReplacer(t.actions...).Replace(string(data))
}

func isStructured(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}

// isHollow reports whether a value holds nothing but empty maps, lists and
// nulls.
func isHollow(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, child := range value {
			if !isHollow(child) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil
}
