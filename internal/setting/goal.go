package setting

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// wantPart is the smallest part of a want: one scalar, or one element of a list.
type wantPart struct {
	location
	want int
	// value is nil for a removal.
	value any
	// options are the ways to make it that are left, the best first.
	options []option
	// failure is why the best of the others did not work.
	failure *failure
}

// changesOf takes a want apart. It has no changes when it is true already.
func (f *Finder) changesOf(index int, w Want) ([]*wantPart, error) {
	object := f.index(w.Object)
	if object < 0 {
		return nil, fmt.Errorf("the chart does not render %s", w.Object.Ref())
	}
	var value any
	if !w.Delete {
		data, err := json.Marshal(w.Value)
		if err == nil {
			err = utiljson.Unmarshal(data, &value)
		}
		if err != nil {
			return nil, err
		}
	}
	var changes []*wantPart
	var visit func(at fieldpath.Path, old, wanted any, present bool)
	visit = func(at fieldpath.Path, old, wanted any, present bool) {
		old, wanted = opened(old, wanted)
		if wanted == nil && old == nil && present {
			changes = append(changes, &wantPart{location: location{object, at}, want: index})
		}
		for _, below := range fieldpath.Changed(old, wanted) {
			was, _ := below.Get(old)
			is, _ := below.Get(wanted)
			switch a, _ := opened(was, is); {
			case len(below) > 0 && (isStructured(a) != isStructured(was)):
				visit(at.Join(below), was, is, false)
			case !isHollow(was) || !isHollow(is):
				changes = append(changes, &wantPart{location: location{object, at.Join(below)}, want: index, value: is})
			}
		}
	}
	old, present := w.Path.Get(f.objects[object].Object)
	visit(w.Path, old, value, present)
	return changes, nil
}

// opened decodes two strings that both hold YAML, so that a setting inside a
// ConfigMap's file can be told from the rest of it.
func opened(a, b any) (any, any) {
	first, _ := a.(string)
	second, _ := b.(string)
	if x, y := decodeText(first), decodeText(second); x != nil && y != nil {
		return x.content, y.content
	}
	return a, b
}

// open returns content with any string on the way to path decoded.
func open(content map[string]any, path fieldpath.Path) map[string]any {
	for i := 1; i < len(path); i++ {
		value, _ := path[:i].Get(content)
		if s, isText := value.(string); isText {
			if t := decodeAnyLength(s); t != nil {
				content = path[:i].Set(content, t.content)
			}
		}
	}
	return content
}

// goal is the release's objects with the changes made.
func (f *Finder) goal(changes []*wantPart) []*manifest.Object {
	objects := slices.Clone(f.objects)
	apply := func(c *wantPart) {
		content := open(objects[c.object].Object, c.path)
		if c.value == nil {
			content = c.path.Delete(content)
		} else {
			content = c.path.Set(content, c.value)
		}
		objects[c.object] = objects[c.object].Holding(content)
	}
	for _, c := range changes {
		if c.value != nil {
			apply(c)
		}
	}
	// Backwards, since removing an element moves those after it.
	for _, c := range slices.Backward(changes) {
		if c.value == nil {
			apply(c)
		}
	}
	return objects
}

// listOf returns the list whose order the change's path depends on, if any. A
// chart may put its own elements before or after the user's.
func (c *wantPart) listOf() (fieldpath.Path, bool) {
	i := slices.IndexFunc(c.path, isIndex)
	return c.path[:max(i, 0)], i >= 0
}

// met reports whether rendered content has the change, as goal has it.
func (c *wantPart) met(before, goal, rendered map[string]any) bool {
	if list, ok := c.listOf(); ok {
		wanted, _ := list.Get(goal)
		if got, _ := list.Get(rendered); sameElements(wanted, got) {
			return true
		}
	}
	got, present := c.path.Get(rendered)
	if c.value == nil {
		return !present || got != nil && isHollow(got)
	}
	// A template may quote a number or unquote one.
	old, _ := c.path.Get(before)
	return reflect.DeepEqual(got, c.value) || !isStructured(got) && fmt.Sprint(got) == fmt.Sprint(c.value) && fmt.Sprint(old) != fmt.Sprint(got)
}

func sameElements(a, b any) bool {
	first, _ := a.([]any)
	second, _ := b.([]any)
	return len(first) == len(second) && len(without(first, second)) == 0 && (first != nil || isHollow(a)) && (second != nil || isHollow(b))
}

// without returns the elements of list that others lacks, counting repeats.
func without(list, others []any) []any {
	out := slices.Clone(list)
	for _, other := range others {
		if i := slices.IndexFunc(out, func(e any) bool { return reflect.DeepEqual(e, other) }); i >= 0 {
			out = slices.Delete(out, i, i+1)
		}
	}
	return out
}
