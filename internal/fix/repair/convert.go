package repair

import (
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/helm"
)

// convert returns what a value means as the needed type, or nil when that is
// not plain. line is the line that the value is written on, if known.
func convert(value any, needed result.Type, line string) any {
	switch value := value.(type) {
	case nil:
	case []any:
		return keepIf(value, needed == result.TypeArray)
	case map[string]any:
		if needed != result.TypeArray || len(value) == 0 {
			return keepIf(value, needed == result.TypeObject)
		}
		for _, only := range value {
			if list, ok := only.([]any); ok && len(value) == 1 {
				return list // the key is repeated inside
			}
		}
		return []any{value}
	case string:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil && needed == result.TypeInteger {
			return n
		}
		switch parsed := parse(value).(type) {
		case bool:
			return keepIf(parsed, needed == result.TypeBoolean)
		case []any, map[string]any:
			return convert(parsed, needed, "")
		}
	default:
		// A schema that takes a whole number or text, as for a quantity, names the number.
		if needed == result.TypeString || needed == result.TypeInteger && strings.Contains(quantity.Text(value), ".") {
			return asWritten(value, line)
		}
	}
	return nil
}

func keepIf(value any, fits bool) any {
	if !fits {
		return nil
	}
	return value
}

func parse(yaml string) any {
	values, _ := helm.ParseValues([]byte("value:\n  " + strings.ReplaceAll(yaml, "\n", "\n  "))) // what is no YAML means nothing
	return values["value"]
}

// asWritten spells a number or a boolean as its line does, since YAML reads
// 1.10 as 1.1 and yes as true. It is nil when the line leaves a doubt.
func asWritten(value any, line string) any {
	line, _, _ = strings.Cut(line, " #")
	words := slices.DeleteFunc(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r,[]{}", r) }), func(word string) bool {
		parsed := parse(word)
		return manifest.Describe(parsed) != manifest.Describe(value) || quantity.Text(parsed) != quantity.Text(value)
	})
	switch words = slices.Compact(words); len(words) {
	case 0:
		return quantity.Text(value)
	case 1:
		return words[0]
	}
	return nil
}

// inner is the value of a map that holds nothing but its own key again.
func inner(path fieldpath.Path, value any) any {
	fields, _ := value.(map[string]any)
	return keepIf(fields[path[len(path)-1].Key], len(fields) == 1)
}
