package setting

import (
	"fmt"
	"regexp"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/yamledit"
)

// maxText bounds the strings that are looked into. Longer ones are dashboards
// and scripts.
const maxText = 32 << 10

var (
	action      = regexp.MustCompile(`\{\{.*?\}\}`)
	actionLine  = regexp.MustCompile(`(?m)^ *\{\{[^\n]*\}\} *$`)
	looksLikeIt = regexp.MustCompile(`^(?:\s*#.*\n)*\s*(?:- |[\[{]|[\w./"-]+:\s)`)
)

// text is a string that holds a YAML map or list, and perhaps template actions.
// The zero value is an empty string.
type text struct {
	content any
	// masked is the string with words in place of its actions.
	masked string
	// actions alternate between the word that stands for an action in content,
	// and the action.
	actions []string
}

// decodeText returns nil for a string that holds no map or list.
func decodeText(s string) *text {
	if len(s) > maxText {
		return nil
	}
	return decodeAnyLength(s)
}

func decodeAnyLength(s string) *text {
	if !looksLikeIt.MatchString(s) {
		return nil
	}
	t := &text{}
	mask := func(format string) func(string) string {
		return func(found string) string {
			word := fmt.Sprintf(format, len(t.actions))
			t.actions = append(t.actions, word, found)
			return word
		}
	}
	t.masked = action.ReplaceAllStringFunc(actionLine.ReplaceAllStringFunc(s, mask("#podtailorLine%dx")), mask("podtailorAction%dx"))
	data, err := yaml.YAMLToJSON([]byte(t.masked))
	if err != nil || utiljson.Unmarshal(data, &t.content) != nil || !isStructured(t.content) {
		return nil
	}
	return t
}

// encode writes new content, keeping the layout, the comments and the actions.
func (t *text) encode(content any) string {
	data, err := yamledit.Apply([]byte(t.masked), yamledit.Locator{}, []yamledit.Edit{{Value: content}})
	if err != nil || t.masked == "" {
		// Branches of a template may repeat a key. The render judges the result.
		data, _ = yaml.Marshal(content) // it came from JSON
	}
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
