package setting

import (
	"maps"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// ValueEdit is one change to the user's values. Its path leads through maps
// only, since Helm replaces a list or a string whole. A nil Value is a null,
// which takes a default of the chart away.
type ValueEdit struct {
	Path  fieldpath.Path
	Value any
	// Delete takes the key out of the user's values.
	Delete bool
	// For are the indexes of the wants that the edit serves.
	For []int
}

// values are those of one release.
type values struct {
	user, defaults map[string]any
	// raw are what templates see, and effective the same with the YAML in strings decoded.
	raw, effective map[string]any
	// texts are the strings that were decoded, by path.
	texts map[string]*text
	// existing names each of the effective values.
	existing []names.Name
}

func newValues(user, defaults, effective map[string]any) *values {
	v := &values{user: user, defaults: defaults, raw: effective, texts: map[string]*text{}}
	var decoded []write
	fieldpath.Walk(nil, effective, func(at fieldpath.Path, value any) {
		if s, isText := value.(string); isText && !slices.ContainsFunc(at, isIndex) {
			if t := decodeText(s); t != nil {
				v.texts[at.String()] = t
				decoded = append(decoded, write{path: at, value: t.content})
			}
		}
	})
	v.effective = written(effective, decoded)
	hasGlobals := effective["global"] != nil
	fieldpath.Walk(nil, v.effective, func(at fieldpath.Path, _ any) {
		// Helm copies the globals into every subchart.
		if len(at) > 0 && (!hasGlobals || !slices.Contains(at[1:], fieldpath.Step{Key: "global"})) {
			v.existing = append(v.existing, names.Name{Path: byName(v.effective, at)})
		}
	})
	return v
}

// at returns the value that templates see at path.
func (v *values) at(path fieldpath.Path) any {
	value, _ := path.Get(v.effective)
	return value
}

// settable reports whether path can be written without replacing a value of
// another type above it.
func (v *values) settable(path fieldpath.Path) bool {
	for i := len(path) - 1; i > 0; i-- {
		switch v.at(path[:i]).(type) {
		case nil:
		case map[string]any:
			return path[i].Kind == fieldpath.ByKey
		case []any:
			return path[i].Kind != fieldpath.ByKey
		default:
			return false
		}
	}
	return true
}

// edits turns writes into what Helm needs to hear.
func (v *values) edits(writes []write) []ValueEdit {
	after := written(v.effective, writes)
	var edits []ValueEdit
	index := map[string]int{}
	for _, w := range writes {
		path, t := v.anchor(w)
		key := path.String()
		if _, seen := index[key]; !seen {
			edit := ValueEdit{Path: path}
			value, present := path.Get(after)
			_, hasDefault := path.Get(v.defaults)
			switch {
			case present && t != nil:
				edit.Value = t.encode(value)
			case present:
				edit.Value = value
			default:
				// Helm drops a null only where it hides a default.
				edit.Delete = !hasDefault
			}
			index[key], edits = len(edits), append(edits, edit)
		}
		edit := &edits[index[key]]
		edit.For = slices.Compact(slices.Sorted(slices.Values(slices.Concat(edit.For, w.serves))))
	}
	return edits
}

// anchor is the part of a write's path that must be restated whole.
func (v *values) anchor(w write) (fieldpath.Path, *text) {
	for i, step := range w.path {
		if step.Kind != fieldpath.ByKey {
			return w.path[:i], nil
		}
		if t := v.texts[w.path[:i+1].String()]; t != nil {
			return w.path[:i+1], t
		}
		if len(w.text) == i+1 {
			return w.text, &text{}
		}
	}
	return w.path, nil
}

// with returns the user's values after the edits.
func (v *values) with(edits []ValueEdit) map[string]any {
	var writes []write
	for _, edit := range edits {
		writes = append(writes, write{path: edit.Path, value: edit.Value, remove: edit.Delete})
	}
	return written(v.user, writes)
}

// replacing lists the writes that make the value at path equal to wanted. Helm
// merges maps, so keys that are not wanted must be removed one by one.
func (v *values) replacing(path fieldpath.Path, wanted any) []write {
	current := v.at(path)
	old, wasMap := current.(map[string]any)
	fields, isMap := wanted.(map[string]any)
	switch {
	case reflect.DeepEqual(current, wanted), isHollow(wanted) && isHollow(current):
		return nil
	case wanted == nil:
		return []write{{path: path, remove: true}}
	case !isMap || !wasMap && current != nil:
		return []write{{path: path, value: wanted}}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fields))
	slices.Sort(keys)
	var writes []write
	for _, key := range slices.Compact(keys) {
		writes = append(writes, v.replacing(path.Key(key), fields[key])...)
	}
	return writes
}

func isIndex(step fieldpath.Step) bool { return step.Kind == fieldpath.ByIndex }

// byName spells the list elements on a path into root by their names, where they
// have any.
func byName(root any, path fieldpath.Path) fieldpath.Path {
	for i, step := range path {
		if isIndex(step) {
			parent, _ := path[:i].Get(root)
			list, _ := parent.([]any)
			path = path[:i].Element(list, step.Index).Join(path[i+1:])
		}
	}
	return path
}
