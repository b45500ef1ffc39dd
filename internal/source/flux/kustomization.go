package flux

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
)

type kustomizationSpec struct {
	shared
	removedPatches
	SourceRef               reference     `json:"sourceRef"`
	Path                    string        `json:"path"`
	NamePrefix              string        `json:"namePrefix"`
	NameSuffix              string        `json:"nameSuffix"`
	Patches                 []types.Patch `json:"patches"`
	Images                  []types.Image `json:"images"`
	Components              []string      `json:"components"`
	IgnoreMissingComponents bool          `json:"ignoreMissingComponents"`
	PostBuild               postBuild     `json:"postBuild"`
	Decryption              struct {
		Provider string `json:"provider"`
	} `json:"decryption"`
}

// ready reports whether the pool holds all that a Kustomization refers to.
// Another one may yet deploy what is missing.
func (r renderer) ready(d *source.Declared, spec kustomizationSpec) bool {
	for _, from := range spec.PostBuild.SubstituteFrom {
		if !r.Pool.Deployed(d, from.Kind, d.GetNamespace(), from.Name) {
			return false
		}
	}
	return spec.SourceRef.Name == bootstrapSource || spec.SourceRef.Kind == "ExternalArtifact" || r.find(d, spec.SourceRef) != nil
}

// kustomization returns the apps of a Kustomization: one, and one more for each
// chart in its overlay.
func (r renderer) kustomization(ctx context.Context, d *source.Declared) []*source.App {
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
		app.Fail(d, source.At(fieldpath.Keys("spec", "decryption"), apply(d, spec, app)))
	}
	return apps
}

func (r renderer) build(ctx context.Context, d *source.Declared, spec kustomizationSpec, app *source.App) ([]*source.App, error) {
	at := fieldpath.Keys("spec")
	a, err := r.open(ctx, d, spec.SourceRef, spec.Path, false, app)
	if err != nil {
		return nil, source.At(at.Key("sourceRef"), err)
	}
	if err := spec.checkPatches(); err != nil {
		app.Omits = append(app.Omits, a.path)
		return nil, source.At(at, err)
	}
	request := kustomize.Request{Tree: a.tree, Dir: a.path, ByFlux: true, Extra: types.Kustomization{
		Namespace: spec.TargetNamespace, NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix, Patches: spec.Patches,
	}}
	for _, image := range spec.Images {
		if image.NewName = cmp.Or(image.NewName, kustomize.Keep); image.NewTag == "" && image.Digest == "" {
			image.NewTag, image.Digest = kustomize.Keep, kustomize.Keep
		}
		request.Extra.Images = append(request.Extra.Images, image)
	}
	request.AddComponents(spec.Components, spec.IgnoreMissingComponents)
	if kustomize.File(a.tree, a.path) == "" {
		if request.Extra.Resources, err = a.scan(app); err != nil {
			return nil, source.At(at.Key("path"), err)
		}
	}
	charts, err := r.Overlays.BuildFor(ctx, request, app, d, at.Key("patches"))
	if errors.Is(err, fs.ErrNotExist) && a.includesOthers {
		err = source.Undecided("its source includes other repositories, without which %v", err)
	}
	return charts, source.At(at.Key("path"), err)
}
