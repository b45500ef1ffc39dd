package flux

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

var variableUse = regexp.MustCompile(`\$\{(\w+)`)

// templateFor is one built object as a template, whose values are the variables in it.
func (v *variables) templateFor(d *source.Declared, spec postBuild, built, substituted *manifest.Object) *source.Template {
	values := map[string]any{}
	for _, m := range variableUse.FindAllStringSubmatch(fmt.Sprint(built.Object), -1) {
		values[m[1]] = v.values[m[1]]
	}
	return &source.Template{
		Name: "the variables of " + d.Ref().String(), Objects: []*manifest.Object{substituted}, Values: values,
		Render: func(_ context.Context, values map[string]any) ([]*manifest.Object, error) {
			other := &variables{values: map[string]string{}, unset: map[string]bool{}}
			for name, value := range values {
				other.values[name] = fmt.Sprint(value)
			}
			object, err := other.substitute(built)
			return []*manifest.Object{object}, err
		},
		Write: func(edits []yamledit.Edit) (writes []source.Write, err error) {
			for _, edit := range edits {
				more, err := v.define(d, spec, edit)
				if err != nil {
					return nil, err
				}
				writes = append(writes, more...)
			}
			return writes, nil
		},
	}
}

// define gives a variable another value where it has its present one, or else in
// the Kustomization, which wins.
func (v *variables) define(d *source.Declared, spec postBuild, edit yamledit.Edit) ([]source.Write, error) {
	name, holder, at := edit.Path[0].Key, d, fieldpath.Keys("spec", "postBuild", "substitute")
	if edit.Value == nil {
		return nil, fmt.Errorf("the variable %s cannot take a field away", name)
	}
	for _, giver := range slices.Backward(v.givers) {
		data, encrypted := source.Entries(giver.Object)
		if _, gives := data[name]; gives || slices.Contains(encrypted, name) {
			if _, overridden := spec.Substitute[name]; !overridden && giver.GetKind() == "ConfigMap" && source.Editable(giver.Object) {
				holder, at = giver, fieldpath.Keys("data")
			}
			break
		}
	}
	edit.Path, edit.Value = at.Key(name), fmt.Sprint(edit.Value)
	return holder.Places()[0].Writer(at)([]yamledit.Edit{edit})
}
