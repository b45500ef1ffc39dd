package setting

import (
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// write is a change to the values as templates see them. Its path may lead into
// a list, or into YAML that a string holds.
type write struct {
	path   fieldpath.Path
	value  any
	remove bool
	// text is the start of path that must be written as a string, if any.
	text fieldpath.Path
	// serves are indexes of wants.
	serves []int
}

// written returns root after the writes, and leaves it unchanged. Setting them one
// by one would copy a map again for each write below it.
func written(root map[string]any, writes []write) map[string]any {
	byKey := map[string][]write{}
	for _, w := range writes {
		byKey[w.path[0].Key] = append(byKey[w.path[0].Key], w)
	}
	out := map[string]any{}
	maps.Copy(out, root)
	for key, group := range byKey {
		child, present := root[key]
		if fields, isMap := child.(map[string]any); isMap && !slices.ContainsFunc(group, replacesMap) {
			for i := range group {
				group[i].path = group[i].path[1:]
			}
			out[key] = written(fields, group)
			continue
		}
		alone := map[string]any{}
		if present {
			alone[key] = child
		}
		for _, w := range group {
			if w.remove {
				alone = w.path.Delete(alone)
			} else {
				alone = w.path.Set(alone, w.value)
			}
		}
		delete(out, key)
		maps.Copy(out, alone)
	}
	return out
}

func replacesMap(w write) bool { return len(w.path) == 1 || w.path[1].Kind != fieldpath.ByKey }
