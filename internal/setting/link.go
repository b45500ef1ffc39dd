package setting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// generalWord matches the keys that charts keep their shared values under.
var generalWord = regexp.MustCompile(`(?i)^(global|default|common|shared)`)

// link says that a value arrives at some places, and so does what lies in it.
type link struct {
	value  fieldpath.Path
	asText bool
	ends   []end
}

// end is one place where a link arrives.
type end struct {
	place
	// before and after are what the template writes around a scalar. The place
	// of a flag is its list, since its position may change.
	before, after string
}

func (e end) isPartial() bool { return e.before != "" || e.after != "" }

// learn records where a marker has landed.
func (f *Finder) learn(object int, l landing) {
	value, at := l.write.path, l.at
	e := end{place: place{object: object}, before: l.before, after: l.after}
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
	i := slices.IndexFunc(f.links, func(known *link) bool { return slices.Equal(known.value, value) })
	if i < 0 {
		i, f.links = len(f.links), append(f.links, &link{value: value, asText: l.asText && len(value) == len(l.candidate.path)})
	}
	if known := f.links[i]; !slices.ContainsFunc(known.ends, func(other end) bool {
		return other.object == object && slices.Equal(other.path, at) && other.before == e.before
	}) {
		known.ends = append(known.ends, e)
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

// routes lists the ways to a place, the nearest and least shared first. Text is
// what the place holds or should hold, which tells one flag from another.
func (f *Finder) routes(v *values, to place, text string) []route {
	var found []route
	for _, l := range f.links {
		for _, e := range l.ends {
			if !to.within(e.place) {
				continue
			}
			r := route{l, e, to.path[len(e.path):]}
			if e.isPartial() {
				if len(r.rest) <= 1 && strings.HasPrefix(text, e.before) && strings.HasSuffix(text[len(e.before):], e.after) {
					found = append(found, route{link: l, end: e})
				}
			} else if f.passable(v, r) {
				found = append(found, r)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b route) int {
		return cmp.Or(cmp.Compare(len(a.rest), len(b.rest)), cmp.Compare(len(a.ends), len(b.ends)))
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
