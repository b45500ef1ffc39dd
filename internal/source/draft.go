package source

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Draft gathers edits to a declared object, and gives each to the text that it
// belongs in.
type Draft struct {
	Place
	// own is the text that takes what is new.
	own int
	// contents are those of the texts after the edits so far, and final is the object's.
	contents []map[string]any
	final    map[string]any
	// bases says of the edited texts whether each is InBase.
	bases  map[int]bool
	writes []Write
	err    error
}

// Draft starts an edit. What is new goes to the strongest text that has the field.
func (p Place) Draft(field fieldpath.Path) *Draft {
	d := &Draft{Place: p, final: p.Object.Object, bases: map[int]bool{}}
	for _, text := range p.Texts {
		content, _ := text.Prefix.Get(text.Object.Object)
		fields, _ := content.(map[string]any)
		d.contents = append(d.contents, fields)
	}
	if stating := d.stating(field); len(stating) > 0 {
		d.own = stating[len(stating)-1]
	}
	return d
}

// stating lists the texts that give a field a value. In a patch, a null takes one away.
func (d *Draft) stating(path fieldpath.Path) []int {
	var found []int
	for i, content := range d.contents {
		if value, holds := path.Get(content); value != nil || holds && i == 0 {
			found = append(found, i)
		}
	}
	return found
}

// Get returns a field as the strongest text now has it, or nil.
func (d *Draft) Get(path fieldpath.Path) any {
	content := d.final
	if d.held.Object == nil {
		stating := append([]int{0}, d.stating(path)...)
		content = d.contents[stating[len(stating)-1]]
	}
	value, _ := path.Get(content)
	return value
}

// Apply makes edits to the object.
func (d *Draft) Apply(edits ...yamledit.Edit) {
	edits, err := Plain(edits)
	d.err = cmp.Or(d.err, err)
	for _, whole := range edits {
		for _, edit := range narrowed(whole, d.Get(whole.Path), d.final) {
			_, present := edit.Path.Get(d.final)
			switch {
			case edit.Delete && !present:
			case d.held.Object != nil:
				d.addThrough(d.through, d.held, nil, edit)
			case d.template != nil && slices.ContainsFunc(d.contents, func(text map[string]any) bool { return hitsPlaceholder(edit, text, d.final) }):
				d.addThrough(d.template(), Text{Object: d.Object}, nil, edit)
			default:
				d.toTexts(edit)
			}
			d.final = Edited(d.final, edit)
		}
	}
}

// ApplyWithin makes edits to the YAML that a field holds as text.
func (d *Draft) ApplyWithin(field fieldpath.Path, edits []yamledit.Edit) {
	edits, err := Plain(edits)
	d.err = cmp.Or(d.err, err)
	parse := func(value any) (map[string]any, error) {
		text, _ := value.(string)
		return helm.ParseValues([]byte(text))
	}
	value, _ := field.Get(d.final)
	if text, _ := value.(string); d.patch != nil && len(edits) > 0 {
		// A patch cannot change a part of a text.
		whole, err := yamledit.Apply([]byte(text), yamledit.Locator{}, edits)
		d.err = cmp.Or(d.err, err)
		d.Apply(yamledit.Edit{Path: field, Value: string(whole)})
		return
	}
	final, _ := parse(value) // the release was rendered with it
	written, unreadable := parse(d.Get(field))
	holders := append([]int{d.own}, d.stating(field)...)
	for _, whole := range edits {
		spelled, _ := whole.Path.Get(written)
		for _, edit := range narrowed(whole, spelled, final) {
			_, present := edit.Path.Get(final)
			switch {
			case edit.Delete && !present:
			case d.held.Object != nil:
				d.addThrough(d.through, d.held, field, edit)
			case d.template != nil && (unreadable != nil || hitsPlaceholder(edit, written, final)):
				d.addThrough(d.template(), Text{Object: d.Object}, field, edit)
			default:
				d.addInText(holders[len(holders)-1], field, edit)
			}
			final = Edited(final, edit)
		}
	}
}

// narrowed keeps a restated list from overwriting the variables in it with their values.
func narrowed(edit yamledit.Edit, spelled any, final map[string]any) []yamledit.Edit {
	old, _ := edit.Path.Get(final)
	sameKind := reflect.TypeOf(old) == reflect.TypeOf(edit.Value) && reflect.TypeOf(old) == reflect.TypeOf(spelled)
	if _, isList := old.([]any); !isList || !sameKind || reflect.DeepEqual(old, spelled) {
		return []yamledit.Edit{edit}
	}
	return Differences(edit, old)
}

// hitsPlaceholder reports whether an edit would overwrite a variable, or lead into one.
func hitsPlaceholder(edit yamledit.Edit, written, final map[string]any) bool {
	for i := 1; i < len(edit.Path) || i == len(edit.Path) && edit.Value != nil; i++ {
		spelled, _ := edit.Path[:i].Get(written)
		if text, isText := spelled.(string); isText {
			value, _ := edit.Path[:i].Get(final)
			return value != text && (strings.Contains(text, "{{") || strings.Contains(text, "${"))
		}
	}
	return false
}

// toTexts changes a value where it is stated.
func (d *Draft) toTexts(edit yamledit.Edit) {
	to := d.own
	if d.inBase {
		to = 0
	}
	list := ListAbove(edit.Path)
	// Kustomize merges the containers of a built-in workload by their names.
	if d.isWorkload && !strings.Contains(d.Group(), ".") && !slices.ContainsFunc(edit.Path, func(s fieldpath.Step) bool { return s.Kind == fieldpath.ByIndex }) {
		list = edit.Path
	}
	stating := d.stating(list)
	write := func(i int, edit yamledit.Edit) {
		if d.alone && i != d.own {
			d.err = cmp.Or(d.err, fmt.Errorf("a patch in %s cannot change %s", d.Texts[d.own].Origin.File, edit.Path))
		}
		d.addInText(i, nil, edit)
		d.contents[i] = Edited(d.contents[i], edit)
	}
	switch inList := len(list) < len(edit.Path); {
	case len(stating) > 0 && (inList || edit.Value != nil && !d.alone):
		write(stating[len(stating)-1], edit)
	case edit.Delete && d.alone && d.own > 0 && slices.ContainsFunc(stating, func(i int) bool { return i != d.own }):
		write(d.own, yamledit.Edit{Path: edit.Path})
	case edit.Value == nil:
		// In a patch a null removes the key, and so never reaches a chart.
		for _, i := range stating {
			if edit.Delete || i > 0 {
				write(i, yamledit.Edit{Path: edit.Path, Delete: true})
			}
		}
		if !edit.Delete {
			write(0, edit)
		}
	default:
		write(to, edit)
	}
}

func (d *Draft) addInText(i int, within fieldpath.Path, edit yamledit.Edit) {
	text := d.Texts[i]
	if !Editable(text.Object) {
		d.err = cmp.Or(d.err, d.notEditable(text))
	}
	if _, known := d.bases[i]; !known {
		d.bases[i] = d.by != nil && (d.isWorkload || i < d.own) && !d.by.Owns(text.Object)
	}
	t := Write{Name: text.GetName(), InBase: d.bases[i]}
	t.At = yamledit.Locator{File: text.Origin.File, Line: text.Origin.Line, Kind: text.GetKind(), Name: text.GetName()}
	d.add(t, text.Prefix, within, edit)
}

func (d *Draft) addThrough(template *Template, held Text, within fieldpath.Path, edit yamledit.Edit) {
	d.add(Write{Name: d.GetName(), Template: template, Object: held.Object}, held.Prefix, within, edit)
}

// add gives an edit to a write, in which prefix leads to the declared object.
func (d *Draft) add(t Write, prefix, within fieldpath.Path, edit yamledit.Edit) {
	if len(within) == 0 {
		edit.Path = prefix.Join(edit.Path)
	} else {
		t.At.Within = prefix.Join(within)
	}
	i := slices.IndexFunc(d.writes, func(other Write) bool { return other.Object == t.Object && reflect.DeepEqual(other.At, t.At) })
	if i < 0 {
		i, d.writes = len(d.writes), append(d.writes, t)
	}
	d.writes[i].Edits = append(d.writes[i].Edits, edit)
}

// Writes returns what the edits so far come to.
func (d *Draft) Writes() ([]Write, error) {
	switch {
	case d.err != nil:
		return nil, d.err
	case d.patch != nil && len(d.writes) > 0:
		return d.patch([]Patch{{d.held.Object, d.writes[0].Edits}})
	}
	return d.writes, nil
}
