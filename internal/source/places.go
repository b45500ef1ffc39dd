package source

import (
	"fmt"
	"path/filepath"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/yamledit"
)

// Place is somewhere that can take edits to a declared object: its texts, the
// values of the template that makes it, or a patch.
type Place struct {
	*Declared
	// inBase puts what is new into the first text rather than the strongest, and
	// alone leaves all but the strongest as they are.
	inBase, alone bool
	// isWorkload says that the object is edited for its own sake, and declares nothing.
	isWorkload bool

	// With one of these, the edits go to held, and to no text.
	through *Template
	patch   PatchWriter
	held    Text
}

// Places lists where a declaration can be edited, from where the most apps read
// it to where the fewest do.
func (d *Declared) Places() []Place {
	places := d.texts(false)
	// A generated Application is a part of its set.
	maker, held := d, Text{Object: d.Object}
	if d.maker != nil {
		maker, held = d.maker, Text{Object: d.maker.Object, Prefix: d.Texts[0].Prefix}
	}
	if by := maker.by; by != nil && by.Release != nil && !Editable(d.Texts[0].Object) {
		for _, write := range by.ValuesWriters {
			places = append(places, Place{Declared: d, held: held, through: &Template{Name: "chart " + by.Release.Chart.Name(), App: by, Write: write}})
		}
	}
	if d.maker != nil {
		places = append(places, Place{Declared: d, held: Text{Object: d.Object}, through: d.template()})
	}
	for i := 0; maker.by != nil && i < len(maker.by.PatchWriters); i++ {
		places = append(places, Place{Declared: d, held: held, patch: maker.by.PatchWriters[i]})
	}
	if len(places) == 0 {
		return []Place{{Declared: d}} // it says why it takes no edit
	}
	return places
}

func (d *Declared) texts(isWorkload bool) []Place {
	own := Place{Declared: d, isWorkload: isWorkload}
	switch {
	case len(d.Texts) > 1:
		return []Place{{Declared: d, isWorkload: isWorkload, inBase: true}, own, {Declared: d, isWorkload: isWorkload, alone: true}}
	case Editable(d.Texts[0].Object):
		return []Place{own}
	}
	return nil
}

// Generate returns the declaration that d makes from the template at a field.
func (d *Declared) Generate(object *manifest.Object, at fieldpath.Path, template func() *Template) *Declared {
	made := &Declared{Object: object, Home: d.Home, Cluster: d.Cluster, maker: d, template: template}
	for _, text := range d.Texts {
		made.Texts = append(made.Texts, Text{Object: text.Object, Prefix: text.Prefix.Join(at)})
	}
	return made
}

// FieldWriters edit one of the app's objects in the user's files that spell it out.
func (a *App) FieldWriters(object *manifest.Object) []Writer {
	var writers []Writer
	for _, place := range a.Declare(a.own(object), tree.Tree{}).texts(true) {
		writers = append(writers, place.Writer(fieldpath.Keys("spec")))
	}
	return writers
}

// own finds the app's own copy of an object, which may since have been given its namespace.
func (a *App) own(object *manifest.Object) *manifest.Object {
	if a.Overlays[object] != nil {
		return object
	}
	for built := range a.Overlays {
		if built.Origin == object.Origin && built.InNamespace(a.Namespace).Ref() == object.InNamespace(a.Namespace).Ref() {
			return built
		}
	}
	return object
}

// IsTemplate reports whether the edits go into the values of a template.
func (p Place) IsTemplate() bool { return p.through != nil }

// Writer makes edits to the object. What is new goes to the text that has the field.
func (p Place) Writer(field fieldpath.Path) Writer {
	return func(edits []yamledit.Edit) ([]Write, error) {
		draft := p.Draft(field)
		draft.Apply(edits...)
		return draft.Writes()
	}
}

// Declare returns an object that a declaration refers to as a declaration itself,
// so that it can be edited.
func (p *Pool) Declare(d *Declared, kind, namespace, name string) *Declared {
	found := p.find(p.about(d, kind, namespace, name), d.by)
	if found.by == nil {
		return &Declared{Object: found.Object, Texts: []Text{{Object: found.Object}}}
	}
	found.by.Complete()
	return found.by.Declare(found.Object, d.Home)
}

// GeneratedFrom finds the file that a Kustomize generator made one of the object's
// entries of.
func (d *Declared) GeneratedFrom(t tree.Tree, content string) (file string) {
	if d.by == nil || d.by.Release != nil || d.Origin.Line > 0 || !IsUsers(d.Origin.File) {
		return ""
	}
	// Of equal files, the nearest to the kustomization is the likeliest.
	dir := filepath.Dir(tree.Real(d.Origin.File))
	for _, path := range d.by.Reads {
		if below, err := filepath.Rel(dir, path); err == nil {
			path = filepath.Join(filepath.Dir(d.Origin.File), below)
		}
		if data, err := t.Read(path); err == nil && string(data) == content && (file == "" || distance(d.Origin.File, path) < distance(d.Origin.File, file)) {
			file = path
		}
	}
	return file
}

func distance(from, to string) int {
	way, _ := filepath.Rel(filepath.Dir(from), to)
	return strings.Count(way, string(filepath.Separator))
}

func (p Place) notEditable(text Text) error {
	if text.Origin.Line == 0 && IsUsers(text.Origin.File) {
		return fmt.Errorf("%s is made by a template or a generator, and no value of yours reaches it", p.Ref())
	}
	return fmt.Errorf("%s comes from %s, which is not a manifest of yours to edit", p.Ref(), text.Origin.File)
}
