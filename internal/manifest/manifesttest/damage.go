// Package manifesttest damages YAML for fuzz tests. Changing its bytes mostly gives
// a syntax error, and so seldom reaches the code that reads its fields.
package manifesttest

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
)

const (
	bytesForOneChange = 4
	mostChanges       = 6
)

// Damage returns YAML documents with up to six fields removed or replaced: by a value of
// any type, by another field's, or by the word. Each four bytes of choices make one change.
// What is not a stream of maps comes back as it is.
func Damage(text string, choices []byte, word string) []byte {
	var documents []any
	for part := range strings.SplitSeq(text, "\n---\n") {
		var document map[string]any
		if yaml.Unmarshal([]byte(part+"\n"), &document) != nil || len(document) == 0 {
			return []byte(text)
		}
		documents = append(documents, document)
	}
	all := fieldpath.Keys("documents")
	root := all.Set(nil, documents)
	for choice := range slices.Chunk(choices[:min(len(choices)/bytesForOneChange, mostChanges)*bytesForOneChange], bytesForOneChange) {
		var paths []fieldpath.Path
		var values []any
		fieldpath.Walk(nil, root, func(at fieldpath.Path, value any) {
			if len(at) > 2 {
				paths, values = append(paths, slices.Clone(at)), append(values, value)
			}
		})
		if len(paths) == 0 {
			break
		}
		i := (int(choice[0]) + int(choice[1])<<8) % len(paths)
		at, other := paths[i], values[(i+int(choice[3]))%len(values)]
		replacements := []any{
			word, nil, true, -1, 0, 1 << 40, 0.5, "", other, []any{}, []any{nil}, []any{word}, []any{values[i], values[i]},
			map[string]any{}, map[string]any{word: values[i]},
		}
		switch how := int(choice[2]) % (len(replacements) + 2); {
		case how < len(replacements):
			root = at.Set(root, replacements[how])
		case how == len(replacements) && at[len(at)-1].Kind == fieldpath.ByKey:
			root = at[:len(at)-1].Key(word).Set(root, other)
		default:
			root = at.Delete(root)
		}
	}
	var parts []string
	documents, _ = root["documents"].([]any)
	for _, document := range documents {
		data, err := yaml.Marshal(document)
		if err != nil {
			return []byte(text)
		}
		parts = append(parts, string(data))
	}
	return []byte(strings.Join(parts, "---\n"))
}
