package postrender

import (
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/yamledit"
)

// mapEdits lists, in order, the edits that turn before into after: each sets or
// deletes one key, or appends one element. Unlike fieldpath.Changed it sets a new
// map whole, so that each path's parent exists when its turn comes.
func mapEdits(at fieldpath.Path, before, after map[string]any) []yamledit.Edit {
	var keys []string
	for key, value := range after {
		if old, had := before[key]; !had || !reflect.DeepEqual(old, value) {
			keys = append(keys, key)
		}
	}
	for key := range before {
		if _, kept := after[key]; !kept {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	var out []yamledit.Edit
	for _, key := range keys {
		at := at.Key(key)
		value, kept := after[key]
		if within, ok := editsWithin(at, before[key], value); ok {
			out = append(out, within...)
		} else {
			out = append(out, yamledit.Edit{Path: at, Value: value, Delete: !kept})
		}
	}
	return out
}

// editsWithin reports false when the value must be replaced whole.
func editsWithin(at fieldpath.Path, before, after any) ([]yamledit.Edit, bool) {
	switch before := before.(type) {
	case map[string]any:
		if after, ok := after.(map[string]any); ok {
			return mapEdits(at, before, after), true
		}
	case []any:
		after, ok := after.([]any)
		if !ok || len(after) < len(before) {
			return nil, false
		}
		var out []yamledit.Edit
		for i, element := range after {
			if i >= len(before) {
				out = append(out, yamledit.Edit{Path: at.Index(i), Value: element})
			} else if within, ok := editsWithin(at.Index(i), before[i], element); ok {
				out = append(out, within...)
			} else if !reflect.DeepEqual(before[i], element) {
				return nil, false
			}
		}
		return out, true
	}
	return nil, false
}
