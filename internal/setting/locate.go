package setting

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Target is a path in one of the release's objects. It need not exist yet.
type Target struct {
	Object *manifest.Object
	Path   fieldpath.Path
}

// Locate returns the value that controls a place. When each of its keys has a
// value of its own, it returns the map that holds them, or else the first.
func (f *Finder) Locate(ctx context.Context, object *manifest.Object, path fieldpath.Path) (fieldpath.Path, bool) {
	if f.Prepare(ctx, []Target{{object, path}}) != nil {
		return nil, false
	}
	v, _ := f.values()
	value := f.located(v, location{f.index(object), path})
	return value, value != nil
}

// Prepare makes the experiments for many places at once, so that Locate renders
// nothing more for them.
func (f *Finder) Prepare(ctx context.Context, asked []Target) error {
	v, err := f.values()
	if err != nil {
		return err
	}
	var places []location
	var topics []topic
	for _, p := range asked {
		if at := (location{f.index(p.Object), p.Path}); at.object >= 0 && len(at.path) > 0 && !f.prepared[at.key()] {
			f.prepared[at.key()] = true
			places, topics = append(places, at), append(topics, topicsOf(at, f.rendered(at))...)
		}
	}
	found := func(at location) bool { return f.located(v, at) != nil }
	if len(places) == 0 {
		return nil
	}
	if err := f.surveyFirst(ctx, v, places, topics, v.merged()); err != nil {
		return err
	}
	if f.knowsObscure() {
		if err := f.surveyHidden(ctx, v, topics); err != nil {
			return err
		}
	}
	if places = slices.DeleteFunc(places, found); len(places) == 0 {
		return nil
	}
	if err := f.surveyDeeper(ctx, v, places, topics); err != nil {
		return err
	}
	// A value that passes one key on may still drop another.
	var unproven []candidate
	for _, at := range slices.DeleteFunc(places, found) {
		for _, r := range f.routes(v, at, "") {
			unproven = append(unproven, candidate{path: r.target(), shape: shapes[topic(at.path[len(at.path)-1].Key)]})
		}
	}
	return f.survey(ctx, v, f.untried(unproven))
}

func (f *Finder) rendered(at location) any {
	value, _ := at.path.Get(open(f.objects[at.object].Object, at.path))
	return value
}

// located returns the value whose marker has landed at the place or in it.
func (f *Finder) located(v *values, at location) fieldpath.Path {
	if at.object < 0 {
		return nil
	}
	text, _ := f.rendered(at).(string)
	for _, r := range f.routes(v, at, text) {
		if len(r.rest) == 0 || r.end.inField() {
			return r.target()
		}
	}
	var value fieldpath.Path
	for _, l := range f.linksTo[at.object] {
		if slices.ContainsFunc(l.ends[at.object], func(e end) bool { return e.within(at) }) {
			if value == nil {
				value = l.value
			}
			value = commonPath(value, l.value)
		}
	}
	return value
}

// Source returns the value that gives a place what it holds now. There is none
// when the template, or a preset in it, does.
func (f *Finder) Source(ctx context.Context, object *manifest.Object, path fieldpath.Path) (fieldpath.Path, bool) {
	at := location{f.index(object), path}
	v, err := f.values()
	if err != nil || at.object < 0 {
		return nil, false
	}
	text, _ := f.rendered(at).(string)
	given := func() (fieldpath.Path, bool) {
		for _, r := range f.routes(v, at, text) {
			if value := v.at(r.target()); !isHollow(value) && value != "" {
				if anchor, inText := v.anchor(write{path: r.target()}); inText != nil {
					return anchor, true
				}
				return r.target(), true
			}
		}
		return nil, false
	}
	topics := topicsOf(at, text)
	for _, survey := range []func(context.Context, *values, []topic) error{f.surveyNames, f.surveyHidden} {
		if value, ok := given(); ok || survey(ctx, v, topics) != nil {
			return value, ok
		}
	}
	return given()
}
