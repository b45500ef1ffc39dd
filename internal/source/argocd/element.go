package argocd

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/yamledit"
)

var parameterInAction = regexp.MustCompile(`[\s({]\$?\.(\w+)|(?:hasKey|index|get) \$?\. \\?"(\w+)`)

// templateFor is the set's template as it makes one Application. Its values are
// the parameters, and those that the template would read if they were there.
func (s *set) templateFor(application *manifest.Object, base map[string]any, p params) *source.Template {
	values, _ := helm.Floats(p) // they came from YAML
	if values == nil {
		values = params{}
	}
	for _, m := range parameterInAction.FindAllStringSubmatch(fmt.Sprint(base, s.spec.TemplatePatch), -1) {
		if _, given := values[m[1]+m[2]]; !given && s.spec.GoTemplate {
			values[m[1]+m[2]] = nil
		}
	}
	return &source.Template{
		Name: s.Ref().String(), Objects: []*manifest.Object{application}, Values: values,
		Render: func(ctx context.Context, values map[string]any) ([]*manifest.Object, error) {
			values = maps.Clone(values)
			maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
			made, err := s.application(ctx, base, values)
			return []*manifest.Object{made}, err
		},
		Write: func(edits []yamledit.Edit) ([]source.Write, error) { return s.editElements(p, edits) },
	}
}

// editElements writes parameters into the list elements and files that gave them.
func (s *set) editElements(p params, edits []yamledit.Edit) ([]source.Write, error) {
	layers := slices.DeleteFunc(slices.Concat(s.files, s.elements()), func(l source.Layer) bool { return !s.gave(l.Values(), p) })
	own := layers.LastWritable()
	if own < 0 {
		return nil, fmt.Errorf("no list element or file of %s holds the parameters of this Application", s.Ref())
	}
	edits = slices.Clone(edits)
	for i, edit := range edits {
		if s.spec.GoTemplate {
			continue
		}
		// Without goTemplate, every parameter is text under one flat name.
		if edit.Value != nil {
			edits[i].Value = fmt.Sprint(edit.Value)
		}
		if name := edit.Path[0].Key; !slices.ContainsFunc(layers, func(l source.Layer) bool { return l.Values()[name] != nil }) {
			edits[i].Path = fieldpath.Keys(strings.Split(name, ".")...)
		}
	}
	// In a matrix, the element that has a parameter takes the edit to it.
	for i, layer := range layers {
		if layer.Write != nil && layer.Values()[edits[0].Path[0].Key] != nil {
			own = i
		}
	}
	return layers.Into(own)[0](edits)
}

// elements lists those of all the set's list generators.
func (s *set) elements() source.Layers {
	var layers source.Layers
	var visit func(at fieldpath.Path)
	visit = func(at fieldpath.Path) {
		value, _ := at.Get(s.Object.Object)
		list, _ := value.([]any)
		for i, element := range list {
			fields, _ := element.(map[string]any)
			if at[len(at)-1].Key == "generators" {
				visit(at.Index(i).Key("list", "elements"))
				visit(at.Index(i).Key("matrix", "generators"))
				visit(at.Index(i).Key("merge", "generators"))
				continue
			}
			layers = append(layers, source.Layer{Name: s.Ref().String(), Values: source.Parsed(fields), Write: func(edits []yamledit.Edit) ([]source.Write, error) {
				return s.Places()[0].Writer(at)(source.Below(at.Index(i), edits))
			}})
		}
	}
	visit(fieldpath.Keys("spec", "generators"))
	return layers
}

// gave reports whether an element's texts are all among some parameters.
func (s *set) gave(element map[string]any, p params) bool {
	for key, value := range element {
		if text, isText := value.(string); isText && !strings.Contains(text, "{{") && p[key] != text {
			return false
		}
	}
	element, _ = helm.Floats(element)
	for key, value := range s.shaped(element) {
		if _, isText := value.(string); !reflect.DeepEqual(p[key], value) && (!isText || !strings.Contains(fmt.Sprint(value), "{{")) {
			return false
		}
	}
	return len(element) > 0
}
