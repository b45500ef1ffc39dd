package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reserved   = strings.Fields("as break const continue else false for function if import in let loop namespace null package return true var void while")
)

// expression reads a path in CEL, as an optional value.
func expression(at fieldpath.Path) string {
	text := at[0].Key
	for _, step := range at[1:] {
		switch step.Kind {
		case fieldpath.ByKey:
			text += selector(step.Key, "?")
		case fieldpath.ByIndex:
			text += fmt.Sprintf("[?%d]", step.Index)
		default:
			text += fmt.Sprintf(".orValue([]).filter(c, c.?name.orValue('') == %s).first()", quote(step.Key))
		}
	}
	return text
}

func selector(key, optional string) string {
	if identifier.MatchString(key) && !slices.Contains(reserved, key) {
		return "." + optional + key
	}
	return "[" + optional + quote(key) + "]"
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quote writes text as CEL.
func quote(text string) string {
	if quoted := strconv.Quote(text); strings.ContainsAny(quoted, `\'`) {
		return quoted
	}
	return "'" + text + "'"
}
