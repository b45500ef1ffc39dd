package fieldpath

import (
	"maps"
	"reflect"
	"slices"
)

// Get returns the value at the path. A key that holds null is found.
func (p Path) Get(root any) (any, bool) {
	node := root
	for _, s := range p {
		var ok bool
		if node, ok = s.child(node); !ok {
			return nil, false
		}
	}
	return node, true
}

// Set returns root with value at the path. It copies the maps and lists along
// the path and shares the rest, so root is unchanged. Missing parents are made,
// a parent of the wrong type is replaced, and a list element that does not
// exist is appended.
func (p Path) Set(root map[string]any, value any) map[string]any {
	out, _ := p.set(root, value).(map[string]any)
	return out
}

func (p Path) set(node, value any) any {
	if len(p) == 0 {
		return value
	}
	s := p[0]
	if s.Kind == ByKey {
		old, _ := node.(map[string]any)
		out := make(map[string]any, len(old)+1)
		maps.Copy(out, old)
		out[s.Key] = p[1:].set(old[s.Key], value)
		return out
	}
	list, _ := node.([]any)
	list = slices.Clone(list)
	if i := s.position(list); i >= 0 {
		list[i] = p[1:].set(list[i], value)
		return list
	}
	var fresh any
	if s.Kind == ByName {
		fresh = map[string]any{"name": s.Key}
	}
	return append(list, p[1:].set(fresh, value))
}

// Delete returns root without the value at the path, leaving root unchanged.
func (p Path) Delete(root map[string]any) map[string]any {
	if _, ok := p.Get(root); !ok || len(p) == 0 {
		return root
	}
	above, last := p[:len(p)-1], p[len(p)-1]
	parent, _ := above.Get(root)
	if list, ok := parent.([]any); ok {
		i := last.position(list)
		return above.Set(root, slices.Delete(slices.Clone(list), i, i+1))
	}
	fields, _ := parent.(map[string]any)
	fields = maps.Clone(fields)
	delete(fields, last.Key)
	return above.Set(root, fields)
}

// Element is the path of list[i], where list is at p: by name when that finds
// it, else by position.
func (p Path) Element(list []any, i int) Path {
	if name := nameOf(list[i]); name != "" && (Step{Kind: ByName, Key: name}).position(list) == i {
		return p.Named(name)
	}
	return p.Index(i)
}

// Changed lists where two documents differ, in a stable order. A map that one
// side lacks is listed by its leaves; a list element, whole.
func Changed(before, after any) []Path { return changed(nil, before, after) }

func changed(at Path, before, after any) []Path {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var out []Path
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case (wasMap || before == nil) && (isMap || after == nil):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(newMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			old, had := oldMap[key]
			if value, has := newMap[key]; had != has && old == nil && value == nil {
				out = append(out, at.Key(key)) // a null is not an absent key
			} else if !reflect.DeepEqual(old, value) {
				out = append(out, changed(at.Key(key), old, value)...)
			}
		}
	case (wasList || before == nil) && (isList || after == nil):
		out = changedElements(at, oldList, newList)
	}
	if len(out) == 0 {
		return []Path{at}
	}
	return out
}

func changedElements(at Path, before, after []any) []Path {
	var out []Path
	for i := range after {
		path := at.Element(after, i)
		if old, ok := path[len(at)].child(before); ok {
			out = append(out, changed(path, old, after[i])...)
		} else {
			out = append(out, path)
		}
	}
	for i := range before {
		path := at.Element(before, i)
		if _, ok := path[len(at)].child(after); !ok {
			out = append(out, path)
		}
	}
	return out
}

func (s Step) child(node any) (any, bool) {
	if s.Kind == ByKey {
		fields, _ := node.(map[string]any)
		value, ok := fields[s.Key]
		return value, ok
	}
	list, _ := node.([]any)
	if i := s.position(list); i >= 0 {
		return list[i], true
	}
	return nil, false
}

func (s Step) position(list []any) int {
	if s.Kind == ByName {
		return slices.IndexFunc(list, func(element any) bool { return nameOf(element) == s.Key })
	}
	if s.Index < len(list) {
		return s.Index
	}
	return -1
}

func nameOf(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}
