package setting

import (
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// carriers lists the maps that a template may pass on whole, as a root chart passes
// on the values of each of its apps. Without a chart to read, any may be one.
func (v *values) carriers(uses uses) []candidate {
	var out []candidate
	add := func(path fieldpath.Path, form names.Form) {
		raw, _ := path.Get(v.raw)
		text, isText := raw.(string)
		_, isMap := raw.(map[string]any)
		if t := decodeText(text); t != nil {
			_, isMap = t.content.(map[string]any)
		}
		if (isMap || raw == nil || raw == "") && v.settable(path) {
			out = append(out, candidate{path, aMap, isText || raw == nil && form == names.Text})
		}
	}
	if !uses.known {
		for _, name := range v.existing {
			add(name.Path, names.Structured)
		}
		return out
	}
	for _, name := range uses.all {
		if name.Form >= names.Text && !name.Ranged {
			for _, path := range v.withSiblings(name.Path) {
				add(path, name.Form)
			}
		}
	}
	return append(out, candidate{shape: aMap})
}

// withSiblings repeats a path through the first element of a collection for those
// elements that the reading of templates does not get to.
func (v *values) withSiblings(path fieldpath.Path) []fieldpath.Path {
	paths := []fieldpath.Path{path}
	for i := 1; i < len(path); i++ {
		var steps []fieldpath.Path
		switch collection := v.at(path[:i]).(type) {
		case []any:
			if len(collection) > names.MaxElements && path[:i].Element(collection, 0)[i] == path[i] {
				for j := range collection {
					steps = append(steps, path[:i].Element(collection, j))
				}
			}
		case map[string]any:
			if len(collection) <= names.MaxElements {
				continue
			}
			if keys := slices.Sorted(maps.Keys(collection)); keys[0] == path[i].Key {
				for _, key := range keys {
					steps = append(steps, path[:i].Key(key))
				}
			}
		}
		for _, step := range steps {
			paths = append(paths, step.Join(path[i+1:]))
		}
	}
	return paths
}

// scalarsLike lists the scalars that may give what is rendered at a place, and those
// under the same keys, since the next app will ask for them.
func (v *values) scalarsLike(rendered any, uses uses) []candidate {
	keys := map[fieldpath.Step]bool{}
	for _, name := range v.existing {
		if value := v.at(name.Path); !isStructured(value) && (!uses.known || rendered != nil && fmt.Sprint(value) == fmt.Sprint(rendered)) {
			keys[name.Path[len(name.Path)-1]] = true
		}
	}
	var out []candidate
	for _, name := range v.existing {
		if keys[name.Path[len(name.Path)-1]] && !isStructured(v.at(name.Path)) {
			out = append(out, candidate{path: name.Path})
		}
	}
	return out
}
