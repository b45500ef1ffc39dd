package setting

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Templates follows edits up through what makes their objects, such as a root chart
// that makes Applications, until they reach the user's files. The zero value knows
// no template yet. It is not safe for concurrent use.
type Templates struct {
	// finders are keyed by a chart's app, or else by the template.
	finders map[any]*Finder
}

// ToFiles replaces each write to a template's object by the writes to its values.
// Only a render of the edited files confirms them.
func (t *Templates) ToFiles(ctx context.Context, writes []source.Write) ([]source.Write, error) {
	var out []source.Write
	for _, w := range writes {
		if w.Template == nil {
			out = append(out, w)
			continue
		}
		edits, shared, err := t.finder(w.Template).passOn(ctx, w)
		var inner []source.Write
		if err == nil {
			inner, err = w.Template.Write(edits)
		}
		if err == nil {
			inner, err = t.ToFiles(ctx, inner)
		}
		if err != nil {
			return nil, err
		}
		for _, found := range inner {
			if found.Template, found.Object = nil, w.Object; !shared {
				found.Name = w.Name
			}
			out = append(out, found)
		}
	}
	return out, nil
}

func (t *Templates) finder(template *source.Template) *Finder {
	var key any = template
	if template.App != nil {
		key = template.App
	}
	if t.finders == nil {
		t.finders = map[any]*Finder{}
	}
	if t.finders[key] == nil {
		t.finders[key] = ofTemplate(template)
	}
	return t.finders[key]
}

// passOn finds the edits to the values that make a write's edits. Shared says that
// one of those values reaches other objects too.
func (f *Finder) passOn(ctx context.Context, w source.Write) (edits []yamledit.Edit, shared bool, err error) {
	v, err := f.values()
	if err != nil {
		return nil, false, err
	}
	content := v.raw
	for _, edit := range w.Edits {
		at := location{f.index(w.Object), w.At.Within.Join(edit.Path)}
		routes, err := f.carrying(ctx, v, at, edit)
		if err != nil {
			return nil, false, err
		}
		if len(routes) == 0 {
			return nil, false, fmt.Errorf("no value of %s reaches %s of %s", w.Template.Name, at.path, w.Object.Ref())
		}
		for _, r := range routes {
			shared = shared || len(r.ends) > 1
			for _, e := range v.writing(content, r, edit) {
				edits, content = append(edits, e), source.Edited(content, e)
			}
		}
	}
	return edits, shared, nil
}

// carrying lists the ways by which an edit is to be made: the least shared one, or
// for a removal all that give the field now.
func (f *Finder) carrying(ctx context.Context, v *values, at location, edit yamledit.Edit) ([]route, error) {
	if at.object < 0 {
		return nil, nil
	}
	states := func(r route) bool {
		_, found := r.target().Get(open(v.raw, r.target()))
		return found
	}
	text, _ := edit.Value.(string)
	if !f.prepared["carriers"] {
		f.prepared["carriers"] = true
		if err := f.survey(ctx, v, f.untried(v.carriers(f.read()))); err != nil {
			return nil, err
		}
	}
	routes := f.routes(v, at, text)
	if rendered := f.rendered(at); len(routes) == 0 || rendered != nil && !slices.ContainsFunc(routes, states) {
		candidates := append(v.scalarsLike(rendered, f.read()), v.passages([]location{at}, []string{f.objects[at.object].Origin.File}, f.read())...)
		if err := f.survey(ctx, v, f.untried(candidates)); err != nil {
			return nil, err
		}
		routes = f.routes(v, at, text)
	}
	if edit.Delete {
		return slices.DeleteFunc(routes, func(r route) bool { return !states(r) }), nil
	}
	slices.SortStableFunc(routes, func(a, b route) int { return cmp.Compare(len(a.ends), len(b.ends)) })
	return routes[:min(len(routes), 1)], nil
}

// writing turns an edit at a route's end into the edits at its start. Content is
// the values after the edits before it.
func (v *values) writing(content map[string]any, r route, edit yamledit.Edit) []yamledit.Edit {
	if text, _ := edit.Value.(string); r.end.isPartial() {
		edit.Value = text[len(r.end.before) : len(text)-len(r.end.after)]
	}
	edit.Path = r.target()
	for i := 1; i < len(edit.Path); i++ {
		value, _ := edit.Path[:i].Get(content)
		if s, isText := value.(string); isText || r.asText && i == len(r.value) {
			t := cmp.Or(decodeAnyLength(s), &text{})
			inner := edit
			inner.Path = fieldpath.Keys("text").Join(edit.Path[i:])
			edit = yamledit.Edit{Path: edit.Path[:i], Value: t.encode(source.Edited(map[string]any{"text": t.content}, inner)["text"])}
		}
	}
	list := source.ListAbove(edit.Path)
	_, given := list.Get(v.user)
	_, hasDefault := list.Get(v.defaults)
	switch inList := len(list) < len(edit.Path); {
	case inList && !given && hasDefault:
		whole, _ := list.Get(v.raw)
		return []yamledit.Edit{{Path: list, Value: whole}, edit}
	case !inList && hasDefault:
		edit.Delete = false // only a null takes a default away
	}
	return []yamledit.Edit{edit}
}
