package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

type kustomizationSpec struct {
	shared
	SourceRef               reference     `json:"sourceRef"`
	Path                    string        `json:"path"`
	NamePrefix              string        `json:"namePrefix"`
	NameSuffix              string        `json:"nameSuffix"`
	Patches                 []types.Patch `json:"patches"`
	Images                  []types.Image `json:"images"`
	Components              []string      `json:"components"`
	IgnoreMissingComponents bool          `json:"ignoreMissingComponents"`
	PostBuild               struct {
		Substitute     map[string]string `json:"substitute"`
		SubstituteFrom []struct {
			reference
			Optional bool `json:"optional"`
		} `json:"substituteFrom"`
	} `json:"postBuild"`
}

// Ready reports whether the pool holds all that a Kustomization refers to.
// Another one may yet deploy what is missing.
func (r Renderer) Ready(d *source.Declared) bool {
	var spec kustomizationSpec
	if d.Spec(&spec) != nil {
		return true
	}
	for _, from := range spec.PostBuild.SubstituteFrom {
		if !r.Pool.Deployed(d, from.Kind, d.GetNamespace(), from.Name) {
			return false
		}
	}
	return spec.SourceRef.Name == bootstrapSource || spec.SourceRef.Kind == "ExternalArtifact" || r.find(d, spec.SourceRef) != nil
}

// Kustomization returns the apps of a Kustomization: one, and one more for each
// chart in its overlay.
func (r Renderer) Kustomization(ctx context.Context, d *source.Declared) []*source.App {
	var spec kustomizationSpec
	apps := []*source.App{{}}
	err := d.Spec(&spec)
	if err == nil {
		var charts []*source.App
		charts, err = r.build(ctx, d, spec, apps[0])
		apps = append(apps, charts...)
	}
	apps[0].Fail(d, err)
	for _, app := range apps {
		app.Name, app.Cluster, app.Route, app.Namespace = d.GetName(), spec.cluster(d), source.Flux, cmp.Or(app.Namespace, r.Env.Namespace)
		app.Origin = d.Locate(nil)
		app.Fail(d, source.At(fieldpath.Keys("spec", "postBuild"), r.postBuild(d, spec, app)))
	}
	return apps
}

func (r Renderer) build(ctx context.Context, d *source.Declared, spec kustomizationSpec, app *source.App) ([]*source.App, error) {
	at := fieldpath.Keys("spec")
	a, err := r.open(ctx, d, spec.SourceRef, spec.Path, app)
	if err != nil {
		return nil, source.At(at.Key("sourceRef"), err)
	}
	request := kustomize.Request{Tree: a.tree, Dir: a.path, Namespace: r.Env.Namespace, Extra: types.Kustomization{
		Namespace: spec.TargetNamespace, NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix, Patches: spec.Patches, Images: spec.Images,
	}}
	request.AddComponents(spec.Components, spec.IgnoreMissingComponents)
	if kustomize.File(a.tree, a.path) == "" {
		if request.Extra.Resources, err = kustomize.Scan(a.tree, a.path, a.ignored()); err != nil || len(request.Extra.Resources) == 0 {
			return nil, source.At(at.Key("path"), err)
		}
	}
	charts, err := r.Overlays.BuildFor(ctx, request, app, d, at.Key("patches"))
	return charts, source.At(at.Key("path"), err)
}

// variables returns those of postBuild, and the sources of more that are unknown.
func (r Renderer) variables(d *source.Declared, spec kustomizationSpec) (variables map[string]string, unknown []string) {
	variables = map[string]string{}
	for _, from := range spec.PostBuild.SubstituteFrom {
		found := r.find(d, from.reference)
		if found == nil && from.Optional {
			continue
		}
		data, readable := source.Data(found)
		if maps.Copy(variables, data); !readable {
			unknown = append(unknown, from.from(d.GetNamespace()).String())
		}
	}
	maps.Copy(variables, spec.PostBuild.Substitute)
	return variables, unknown
}

// postBuild substitutes variables into an app's objects, and labels them.
func (r Renderer) postBuild(d *source.Declared, spec kustomizationSpec, app *source.App) error {
	variables, unknown := r.variables(d, spec)
	guessed := map[string]bool{}
	lookup := func(name string) (string, bool) {
		value, known := variables[name]
		if !known && len(unknown) > 0 {
			guessed[name] = true
		}
		return strings.ReplaceAll(value, "\n", ""), true
	}
	built, overlays := app.Objects, app.Overlays
	app.Objects, app.Overlays = nil, map[*manifest.Object][]*manifest.Object{}
	for _, object := range built {
		final := object
		if len(variables)+len(unknown) > 0 {
			var err error
			if final, err = substitute(object, lookup); err != nil {
				return fmt.Errorf("substitute into %s (%s): %w", object.Ref(), object.Origin, err)
			}
		}
		final = spec.label(final)
		app.Objects, app.Overlays[final] = append(app.Objects, final), overlays[object]
	}
	if len(guessed) > 0 {
		return source.Undecided("the variables %s may come from %s, which is encrypted or not among the inputs",
			strings.Join(slices.Sorted(maps.Keys(guessed)), ", "), strings.Join(unknown, " or "))
	}
	return nil
}

// substitute works on an object's YAML, as Flux does, so that a variable can
// become a number or a list.
func substitute(object *manifest.Object, lookup func(string) (string, bool)) (*manifest.Object, error) {
	const optOut = "kustomize.toolkit.fluxcd.io/substitute"
	data, err := json.Marshal(object.Object)
	if err != nil || !strings.Contains(string(data), "$") ||
		source.Annotation(object, optOut) == "disabled" || source.String(object, "metadata", "labels", optOut) == "disabled" {
		return object, err
	}
	if data, err = yaml.JSONToYAML(data); err != nil {
		return nil, err
	}
	text, err := envsubst.Eval(string(data), lookup)
	if err != nil {
		return nil, err
	}
	read, err := manifest.Read("", []byte(text))
	if err != nil || len(read) != 1 {
		// The parser's words could quote a secret.
		return nil, errors.New("the result is no valid manifest")
	}
	return object.Holding(read[0].Object), nil
}
