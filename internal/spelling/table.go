package spelling

import (
	_ "embed" // for the table
	"strings"
	"sync"
)

// table is written by tools/fields, which describes its format.
//
//go:embed fields.txt
var table string

// knownKinds has the shapes of the table, by group and kind.
var knownKinds = sync.OnceValue(func() map[string]map[string]shape {
	groups, numbered := map[string]map[string]shape{}, map[string]shape{}
	for line := range strings.Lines(table) {
		words := strings.Fields(line)
		if words[0] == "#" {
			continue
		}
		fields := listed{}
		for _, word := range words[1:] {
			name, number, _ := strings.Cut(word, "=")
			fields[name] = numbered[number]
		}
		group, kind, isKind := strings.Cut(words[0], "/")
		switch {
		case !isKind:
			numbered[words[0]] = fields
		case groups[group] == nil:
			groups[group] = map[string]shape{kind: fields}
		default:
			groups[group][kind] = fields
		}
	}
	return groups
})

// IsInTable reports whether podtailor knows a custom kind's fields without its CRD.
func IsInTable(group, kind string) bool {
	return strings.Contains(group, ".") && knownKinds()[group][kind] != nil
}
