package argocd

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/limit"
)

// MaxGenerated is how many Applications one generator may make.
const MaxGenerated = 10_000

// params are what a generator gives for one Application.
type params = map[string]any

type setSpec struct {
	GoTemplate        bool             `json:"goTemplate"`
	GoTemplateOptions []string         `json:"goTemplateOptions"`
	Generators        []map[string]any `json:"generators"`
	Template          map[string]any   `json:"template"`
	TemplatePatch     string           `json:"templatePatch"`
}

// set is one ApplicationSet while it is expanded.
type set struct {
	*renderer
	*source.Declared
	spec setSpec
	app  *source.App
	// files are those that git generators took parameters from.
	files source.Layers
}

// generateAll returns an app without objects, which generates the Applications of
// an ApplicationSet and tells what could not be generated.
func (r *renderer) generateAll(ctx context.Context, d *source.Declared) *source.App {
	app := &source.App{Name: d.GetName(), Cluster: d.Cluster, Route: source.ArgoCD, Apply: source.ApplyClientSide, Namespace: d.GetNamespace(), Origin: d.Locate(nil)}
	s := &set{renderer: r, Declared: d, app: app}
	if err := d.Spec(&s.spec); err != nil {
		app.Fail(d, err)
		return app
	}
	var applications []*source.Declared
	for i, content := range s.spec.Generators {
		at := fieldpath.Keys("spec", "generators").Index(i)
		all, err := s.generate(ctx, at, content)
		var made []*source.Declared
		if err == nil {
			made, err = s.applications(ctx, templateOf(s.spec.Template, content), all)
		}
		app.Fail(d, source.At(at, err))
		if applications = append(applications, made...); len(applications) > source.MaxApps {
			break
		}
	}
	app.Fail(d, source.At(fieldpath.Keys("spec", "template", "metadata", "name"), checkNames(applications)))
	app.Generates = applications
	return app
}

func checkNames(applications []*source.Declared) error {
	seen := map[string]bool{}
	for _, application := range applications {
		switch name := application.GetName(); {
		case name == "":
			return errors.New("it makes an Application without a name")
		case seen[name]:
			return fmt.Errorf("it makes more than one Application named %q", name)
		default:
			seen[name] = true
		}
	}
	return nil
}

// templateOf lays a generator's own template over the set's.
func templateOf(base, generator map[string]any) map[string]any {
	for _, content := range generator {
		fields, _ := content.(map[string]any)
		if own, ok := fields["template"].(map[string]any); ok {
			return loader.MergeMaps(base, withoutEmpty(own))
		}
	}
	return base
}

// withoutEmpty drops the fields that are there only because the CRD demands them.
func withoutEmpty(fields map[string]any) map[string]any {
	out := map[string]any{}
	for key, value := range fields {
		if inner, ok := value.(map[string]any); ok {
			out[key] = withoutEmpty(inner)
		} else if value != "" && value != nil {
			out[key] = value
		}
	}
	return out
}

func (s *set) applications(ctx context.Context, base map[string]any, all []params) ([]*source.Declared, error) {
	var made []*source.Declared
	for _, p := range all {
		application, err := s.application(ctx, base, p)
		if err != nil {
			return made, err
		}
		made = append(made, s.Generate(application, fieldpath.Keys("spec", "template"), sync.OnceValue(func() *source.Template {
			return s.templateFor(application, base, p)
		})))
	}
	return made, nil
}

func (s *set) application(ctx context.Context, base map[string]any, p params) (*manifest.Object, error) {
	filled, err := s.fill(ctx, base, p)
	if err != nil {
		return nil, source.At(fieldpath.Keys("spec", "template"), err)
	}
	if s.spec.TemplatePatch != "" {
		if filled, err = s.patched(ctx, filled, p); err != nil {
			return nil, source.At(fieldpath.Keys("spec", "templatePatch"), fmt.Errorf("templatePatch: %w", err))
		}
	}
	filled["apiVersion"], filled["kind"] = s.GetAPIVersion(), "Application"
	return manifest.New(filled, s.Origin).With(fieldpath.Keys("metadata", "namespace"), s.GetNamespace()), nil
}

func (s *set) patched(ctx context.Context, application map[string]any, p params) (map[string]any, error) {
	filled, err := s.fill(ctx, map[string]any{"patch": s.spec.TemplatePatch}, p)
	if err != nil {
		return nil, err
	}
	text, _ := filled["patch"].(string)
	return mergePatch(application, []byte(text))
}

// fill substitutes the parameters into every key and text of a document.
func (s *set) fill(ctx context.Context, document map[string]any, p params) (map[string]any, error) {
	if !s.spec.GoTemplate {
		return replaceAll(document, replaceTags(p))
	}
	var filled map[string]any
	if err := limit.Run(ctx, func(functions template.FuncMap) (err error) {
		filled, err = replaceAll(document, goTemplate(s.spec.GoTemplateOptions, functions, p))
		return err
	}); err != nil {
		return nil, err
	}
	return filled, nil
}
