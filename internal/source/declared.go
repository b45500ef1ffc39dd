package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/tree"
)

// MaxApps bounds the declarations among all inputs.
const MaxApps = 50_000

// Declared is an object that declares further apps, such as an Application or a
// HelmRelease, as the cluster would hold it.
type Declared struct {
	*manifest.Object
	// Home is the user's repository, through which the object was reached.
	Home tree.Tree
	// Cluster is the one that holds the object.
	Cluster string
	// Texts are the places that spell the object out, the strongest last.
	Texts []Text

	// by is the app that deploys the object.
	by *App
	// maker is the ApplicationSet that generates it.
	maker *Declared
	// template, if set, is what fills in the variables of the texts.
	template func() *Template
	// partial is the object, if its app is from the cache and was not complete.
	partial *manifest.Object
}

// Text is an object in a file that spells out all or part of a declared one.
type Text struct {
	*manifest.Object
	// Prefix leads to the declared object within it, as to an ApplicationSet's
	// template.
	Prefix fieldpath.Path
}

// Declare returns one of the app's objects as a declaration.
func (a *App) Declare(object *manifest.Object, home tree.Tree) *Declared {
	d := &Declared{Object: object.InNamespace(a.Namespace), Home: home, Cluster: a.Cluster, by: a}
	if d.template = a.Variables[object]; a.remainder != nil && !a.completed {
		d.partial = object
	}
	texts := a.Overlays[object]
	if len(texts) == 0 {
		texts = []*manifest.Object{object}
	}
	for _, text := range texts {
		d.Texts = append(d.Texts, Text{Object: text})
	}
	return d
}

// text returns the strongest text that holds path, else the first.
func (d *Declared) text(path fieldpath.Path) Text {
	for _, text := range slices.Backward(d.Texts) {
		if _, ok := text.Prefix.Join(path).Get(text.Object.Object); ok && len(path) > 0 {
			return text
		}
	}
	return d.Texts[0]
}

// Locate returns the user's line for a field, or for its nearest parent.
func (d *Declared) Locate(path fieldpath.Path) result.Origin {
	text := d.text(path)
	return text.Locate(text.Prefix.Join(path))
}

// LocateWithin returns the user's line for a path in the YAML that a field holds
// as text. It takes the text to be a block, which starts below its key.
func (d *Declared) LocateWithin(field, path fieldpath.Path) result.Origin {
	origin := d.Locate(field)
	value, _ := field.Get(d.Object.Object)
	if text, _ := value.(string); origin.Line > 0 && strings.Contains(text, "\n") {
		origin.Line += manifest.Lines([]byte(text))(path)
	}
	return origin
}

// Spec fills a struct from the object's spec. Fields that the struct lacks are
// ignored, and the error names the first of the wrong type.
func (d *Declared) Spec(into any) error {
	at := fieldpath.Keys("spec")
	spec, ok := d.Object.Object["spec"].(map[string]any)
	if !ok {
		return At(at, errors.New("it has no spec"))
	}
	return Decode(at, spec, into)
}

// Decode fills a struct from the content of the field at path.
func Decode(path fieldpath.Path, content map[string]any, into any) error {
	_, faults := manifest.Conform(content, into)
	for _, fault := range faults {
		if at := path.Join(fault.Path); !fault.Unknown {
			return At(at, fmt.Errorf("%s %s", at, fault.Problem))
		}
	}
	data, err := json.Marshal(content)
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(data, into)
	}
	return At(path, err)
}
