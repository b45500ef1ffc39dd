package setting

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// option is one way to make a change.
type option struct {
	route
	// restates says that the whole value is written, because what is rendered now
	// comes from a preset or a fallback that any value replaces.
	restates bool
}

// options lists the ways to make a change. A value that is shared only by
// places which are all wanted alike comes first, since it is one edit.
func (f *Finder) options(v *values, c *wantPart, goal []*manifest.Object) []option {
	text, _ := c.value.(string)
	routes := f.routes(v, c.location, text)
	reach := func(r route) int {
		if isImage(c.path, text) {
			return f.movesAll(r, goal)
		}
		for object, ends := range r.ends {
			for _, e := range ends {
				if wanted, _ := e.path.Join(r.rest).Get(goal[object].Object); !reflect.DeepEqual(wanted, c.value) {
					return 0
				}
			}
		}
		return r.shared
	}
	slices.SortStableFunc(routes, func(a, b route) int {
		return cmp.Or(cmp.Compare(min(reach(b), 1), min(reach(a), 1)), cmp.Compare(len(a.rest), len(b.rest)), cmp.Compare(a.obscurity, b.obscurity), cmp.Compare(reach(b), reach(a)))
	})
	var options []option
	for _, r := range routes {
		for _, o := range []option{{r, false}, {r, true}} {
			isTwin := func(other option) bool {
				return !o.restates && !other.restates && slices.Equal(other.target(), o.target())
			}
			if !slices.ContainsFunc(options, isTwin) && (!o.restates || f.fallsBack(v, r)) && len(f.writes(v, c, o, goal)) > 0 {
				options = append(options, o)
			}
		}
	}
	return options
}

// fallsBack reports whether the place holds more than the value gives it. A pod
// or a container is never restated.
func (f *Finder) fallsBack(v *values, r route) bool {
	rendered, _ := r.end.path.Get(f.objects[r.end.object].Object)
	return len(r.rest) > 0 && r.end.inField() && !isHollow(rendered) && len(fieldpath.Changed(v.at(r.value), rendered)) > 0
}

// writes lists what an option writes, which is nothing when it cannot work.
func (f *Finder) writes(v *values, c *wantPart, o option, goal []*manifest.Object) []write {
	var writes []write
	target := o.target()
	index := slices.IndexFunc(o.rest, isIndex)
	switch text, _ := c.value.(string); {
	case o.end.isPartial():
		writes = []write{{path: target, value: text[len(o.end.before) : len(text)-len(o.end.after)]}}
	case o.ofNames:
		list, _ := v.at(o.value).([]any)
		if element, _ := c.value.(map[string]any); len(element) == 1 && element["name"] != nil {
			writes = []write{{path: o.value.Index(len(list)), value: element["name"]}}
		}
	case o.restates:
		wanted, _ := o.end.path.Get(goal[c.object].Object)
		writes = v.replacing(o.value, wanted)
	case index >= 0:
		writes = f.listWrites(v, o.value.Join(o.rest[:index]), location{c.object, o.end.path.Join(o.rest[:index])}, goal)
	case c.value != nil:
		writes = []write{{path: target, value: c.value}}
	default:
		if _, present := target.Get(v.effective); present {
			writes = []write{{path: target, remove: true}}
		}
	}
	for i := range writes {
		writes[i].serves = []int{c.want}
		if o.asText {
			writes[i].text = o.value
		}
	}
	return writes
}

// listWrites does to a list in the values what the goal does to the rendered
// one, which may hold the chart's own elements too.
func (f *Finder) listWrites(v *values, value fieldpath.Path, at location, goal []*manifest.Object) []write {
	listAt := func(path fieldpath.Path, content map[string]any) []any {
		found, _ := path.Get(open(content, path))
		list, _ := found.([]any)
		return list
	}
	old, wanted := listAt(at.path, f.objects[at.object].Object), listAt(at.path, goal[at.object].Object)
	added := without(wanted, old)
	list := slices.Clone(listAt(value, v.effective))
	for _, gone := range without(old, wanted) {
		// Helm reads every number as a float.
		i := slices.IndexFunc(list, func(e any) bool { return fmt.Sprint(e) == fmt.Sprint(gone) })
		switch {
		case i < 0:
			return nil
		case len(added) > 0:
			list[i], added = added[0], added[1:]
		default:
			list = slices.Delete(list, i, i+1)
		}
	}
	return []write{{path: value, value: append(append([]any{}, list...), added...)}}
}
