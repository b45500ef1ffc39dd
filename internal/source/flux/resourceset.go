package flux

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/limit"
)

// resourceSetSpec is that of flux-operator's ResourceSet.
type resourceSetSpec struct {
	shared
	setInputs
	setTemplates
	Steps []setTemplates `json:"steps"`
}

type setTemplates struct {
	Resources         []map[string]any `json:"resources"`
	ResourcesTemplate string           `json:"resourcesTemplate"`
}

// resourceSet returns the app of a ResourceSet.
func (r renderer) resourceSet(ctx context.Context, d *source.Declared) *source.App {
	app := &source.App{Name: d.GetName(), Cluster: d.Cluster, Route: source.Flux, Apply: source.ApplyServerSide, Namespace: d.GetNamespace(), Origin: d.Locate(nil)}
	var spec resourceSetSpec
	if err := d.Spec(&spec); err != nil {
		app.Fail(d, err)
		return app
	}
	inputs, err := r.inputs(d, spec.setInputs)
	app.Fail(d, source.At(fieldpath.Keys("spec", "inputsFrom"), err))
	seen := map[result.Ref]bool{}
	add := func(at fieldpath.Path, text string) {
		objects, err := fillAll(ctx, text, inputs)
		app.Fail(d, source.At(at, err))
		for _, object := range objects {
			// It has no line, since it is not the text that stands there.
			object = r.copied(d, manifest.New(object.Object, result.Origin{File: d.Origin.File}))
			if object != nil && !seen[object.Ref().Unversioned()] && source.Annotation(object, "fluxcd.controlplane.io/reconcile") != "disabled" {
				seen[object.Ref().Unversioned()], app.Objects = true, append(app.Objects, spec.withCommon(object))
			}
		}
	}
	for i, templates := range append([]setTemplates{spec.setTemplates}, spec.Steps...) {
		at := fieldpath.Keys("spec")
		if i > 0 {
			at = at.Key("steps").Index(i - 1)
		}
		for j, resource := range templates.Resources {
			text, _ := yaml.Marshal(resource) // It was read from YAML.
			add(at.Key("resources").Index(j), string(text))
		}
		add(at.Key("resourcesTemplate"), templates.ResourcesTemplate)
	}
	requireNamespaces(d, app)
	return app
}

// copied fills a ConfigMap or Secret that takes its data from another. It returns
// nil if that is unknown, so that what refers to the copy is undecided.
func (r renderer) copied(d *source.Declared, object *manifest.Object) *manifest.Object {
	namespace, name, copies := strings.Cut(source.Annotation(object, "fluxcd.controlplane.io/copyFrom"), "/")
	if !copies {
		return object
	}
	original := r.Pool.Find(d, object.GetKind(), namespace, name)
	if original == nil {
		return nil
	}
	return manifest.New(original.Object, object.Origin).With(fieldpath.Keys("metadata"), object.Object["metadata"])
}

// fillAll renders a template once for each set of inputs.
func fillAll(ctx context.Context, text string, all []inputs) ([]*manifest.Object, error) {
	if text == "" {
		return nil, nil
	}
	var out strings.Builder
	err := limit.Run(ctx, func(bounded template.FuncMap) error {
		var current inputs
		parsed, err := template.New("resourceset").Option("missingkey=error").Funcs(sprig.HermeticTxtFuncMap()).Funcs(bounded).Funcs(template.FuncMap{
			"inputs":  func() inputs { return current },
			"slugify": slugify,
			"toYaml": func(value any) string {
				data, _ := yaml.Marshal(value)
				return string(data)
			},
		}).Parse(limit.Guard(withBraces(text)))
		for _, current = range all {
			if err != nil || out.Len() > limit.MaxOutput {
				return cmp.Or(err, limit.ErrOutput)
			}
			err = parsed.Execute(&out, nil)
			out.WriteString("\n---\n")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	objects, err := manifest.Read("", []byte(out.String()))
	if err != nil {
		return nil, fmt.Errorf("in the template's output, %w", err)
	}
	return objects, nil
}

// withBraces restates a template with << and >> as one with Go's usual delimiters,
// which are those that limit guards.
func withBraces(text string) string {
	var out strings.Builder
	for more := true; more; {
		var plain, action string
		plain, text, more = strings.Cut(text, "<<")
		out.WriteString(strings.ReplaceAll(plain, "{", `{{"{"}}`))
		if more {
			var closed bool
			action, text, closed = strings.Cut(text, ">>")
			if out.WriteString("{{" + action); closed {
				out.WriteString("}}")
			}
		}
	}
	return out.String()
}

// slugify cuts a slug between words, to the length of a label.
func slugify(text string) string {
	const longest = 63
	words := strings.Split(slug.Make(text), "-")
	for len(words) > 1 && len(strings.Join(words, "-")) > longest {
		words = slices.Delete(words, len(words)-1, len(words))
	}
	made := strings.Join(words, "-")
	return made[:min(len(made), longest)]
}
