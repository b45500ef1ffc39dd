package setting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/setting/names"
)

// generalWord matches the keys that charts keep their shared values under.
var generalWord = regexp.MustCompile(`(?i)^(global|default|common|shared)`)

// link says that a value arrives at some places, and so does what lies in it.
type link struct {
	value  fieldpath.Path
	asText bool
	// ofNames says that the value lists only the names of the elements that arrive.
	ofNames bool
	// order is that in which the links were found.
	order     int
	obscurity int
	// toField says that it was first seen to arrive in a field such as resources.
	toField bool
	// ends are keyed by their objects, and shared is how many there are.
	ends   map[int][]end
	shared int
}

// obscurity ranks a value by how far it is from what the chart offers its users: 0 for
// one that it documents, then one that only works, then one that it keeps for itself.
func (f *Finder) obscurity(value fieldpath.Path) int {
	v, _ := f.values() // an experiment has used them
	_, hasDefault := value.Get(v.defaults)
	_, given := value.Get(v.user)
	switch {
	case slices.ContainsFunc(value, func(s fieldpath.Step) bool { return strings.HasPrefix(s.Key, "_") }),
		len(value) > 0 && !given && slices.Contains(f.libraries, value[0].Key):
		return 2
	case hasDefault, given, slices.ContainsFunc(f.documented(), func(name names.Name) bool { return slices.Equal(name.Path, value) }):
		return 0
	}
	return 1
}

// end is one place where a link arrives.
type end struct {
	location
	// before and after are what the template writes around a scalar. The place
	// of a flag is its list, since its position may change.
	before, after string
}

func (e end) isPartial() bool { return e.before != "" || e.after != "" }

// learn records where a marker has landed.
func (f *Finder) learn(object int, l landing) {
	value, at := l.write.path, l.at
	e := end{location: location{object: object}, before: l.before, after: l.after}
	// A template that takes each element for a name prints the marker's map there.
	ofNames := l.shape == aList && strings.HasPrefix(l.before, "map[") && at[len(at)-1].Key == "name"
	if ofNames {
		e.before, e.after = "", ""
	}
	switch {
	case l.shape == aMap && !l.isKey:
		// A map that is written as flags, or as name and value, has no one place.
		return
	case l.shape == aMap, l.shape == aWordList && !e.isPartial():
		value, at = l.candidate.path, at[:len(at)-1]
	case l.shape == aList || l.shape == aWordList:
		i := len(at) - 1
		for i > 0 && at[i].Kind == fieldpath.ByKey {
			i--
		}
		if e.isPartial() || i == 0 {
			return
		}
		value, at = l.candidate.path, at[:i]
	case e.isPartial():
		if at[len(at)-1].Kind == fieldpath.ByIndex {
			at = at[:len(at)-1]
		}
	default:
		for len(value) > len(l.candidate.path) && len(at) > 1 && value[len(value)-1] == at[len(at)-1] {
			value, at = value[:len(value)-1], at[:len(at)-1]
		}
	}
	e.path = at
	known := f.links[value.String()]
	if known == nil {
		known = &link{value: value, ofNames: ofNames, asText: l.asText && len(value) == len(l.candidate.path), order: len(f.links), ends: map[int][]end{}}
		known.toField, known.obscurity = e.inField(), f.obscurity(value)
		f.links[value.String()] = known
	}
	if len(known.ends[object]) == 0 {
		f.linksTo[object] = append(f.linksTo[object], known)
		slices.SortFunc(f.linksTo[object], func(a, b *link) int { return cmp.Compare(a.order, b.order) })
	}
	if !slices.ContainsFunc(known.ends[object], func(other end) bool { return slices.Equal(other.path, at) && other.before == e.before }) {
		known.ends[object] = append(known.ends[object], e)
		known.shared++
	}
}

// route is a link that leads to a place.
type route struct {
	*link
	end end
	// rest leads on from the link's end to the place.
	rest fieldpath.Path
}

// target is the place in the values.
func (r route) target() fieldpath.Path { return r.value.Join(r.rest) }

// routes lists the ways to a place, first the nearest, best documented and least
// shared. Text is what the place holds or should hold, which tells one flag from
// another.
func (f *Finder) routes(v *values, to location, text string) []route {
	var found []route
	for _, l := range f.linksTo[to.object] {
		for _, e := range l.ends[to.object] {
			if !to.within(e.location) {
				continue
			}
			r := route{l, e, to.path[len(e.path):]}
			if e.isPartial() {
				known := true
				if old, _ := f.rendered(to).(string); isImage(to.path, text) {
					e, known = aroundImage(e, v.at(l.value), old)
				}
				if known && len(r.rest) <= 1 && strings.HasPrefix(text, e.before) && strings.HasSuffix(text[len(e.before):], e.after) {
					found = append(found, route{link: l, end: e})
				}
			} else if f.passable(v, r) {
				found = append(found, r)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b route) int {
		return cmp.Or(cmp.Compare(len(a.rest), len(b.rest)), cmp.Compare(a.obscurity, b.obscurity), cmp.Compare(a.shared, b.shared))
	})
	return found
}

// passable reports whether each named element on the way comes from the value,
// or is new. Writing one that the chart makes itself would make a second.
func (f *Finder) passable(v *values, r route) bool {
	for i, step := range r.rest {
		if step.Kind == fieldpath.ByName {
			_, rendered := r.end.path.Join(r.rest[:i+1]).Get(f.objects[r.end.object].Object)
			if rendered && v.at(r.value.Join(r.rest[:i+1])) == nil {
				return false
			}
		}
	}
	return true
}
