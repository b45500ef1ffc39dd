package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/secret"
)

type releaseSpec struct {
	shared
	Chart struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ChartRef    *reference        `json:"chartRef"`
	ReleaseName string            `json:"releaseName"`
	Values      map[string]any    `json:"values"`
	ValuesFrom  []valuesReference `json:"valuesFrom"`
	Install     action            `json:"install"`
	Upgrade     action            `json:"upgrade"`
	Test        struct {
		Enable bool `json:"enable"`
	} `json:"test"`
	PostRenderStrategy string `json:"postRenderStrategy"`
	PostRenderers      []struct {
		Kustomize struct {
			Patches []types.Patch `json:"patches"`
			Images  []types.Image `json:"images"`
			// Only the API's beta versions have these.
			StrategicMerge []any `json:"patchesStrategicMerge"`
			JSON6902       []any `json:"patchesJson6902"`
		} `json:"kustomize"`
	} `json:"postRenderers"`
}

type chartSpec struct {
	Chart                    string    `json:"chart"`
	Version                  string    `json:"version"`
	SourceRef                reference `json:"sourceRef"`
	ValuesFiles              []string  `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool      `json:"ignoreMissingValuesFiles"`
}

type action struct {
	DisableSchemaValidation bool   `json:"disableSchemaValidation"`
	DisableHooks            bool   `json:"disableHooks"`
	CRDs                    string `json:"crds"`
}

// release is one HelmRelease while it is rendered.
type release struct {
	Renderer
	*source.Declared
	spec   releaseSpec
	app    *source.App
	values helm.Values
	// unknown says that some of the values could not be had.
	unknown bool
	// secrets are the texts among them that came from a Secret.
	secrets []string
}

// Release returns the app of a HelmRelease.
func (r Renderer) Release(ctx context.Context, d *source.Declared) *source.App {
	h := &release{Renderer: r, Declared: d, app: &source.App{Name: d.GetName(), Route: source.Flux, Origin: d.Locate(nil)}}
	err := d.Spec(&h.spec)
	h.app.Cluster, h.app.Namespace = h.spec.cluster(d), cmp.Or(h.spec.TargetNamespace, d.GetNamespace())
	if err == nil {
		err = h.render(ctx)
	}
	h.app.Fail(d, err)
	return h.app
}

func (h *release) render(ctx context.Context) error {
	chart, err := h.chart(ctx)
	if err != nil {
		if h.spec.ChartRef != nil {
			return source.At(fieldpath.Keys("spec", "chartRef"), err)
		}
		return source.At(fieldpath.Keys("spec", "chart"), err)
	}
	h.app.Reads = append(h.app.Reads, chart.Dirs()...)
	if err := h.addValues(); err != nil {
		return err
	}
	settings := h.Env.Settings(h.releaseName(), h.app.Namespace)
	// The release must get past the schema both when installed and when upgraded.
	settings.SkipSchema = h.spec.Install.DisableSchemaValidation && h.spec.Upgrade.DisableSchemaValidation
	rendered, err := chart.Release(ctx, settings, &h.values)
	switch err = secret.Conceal(err, h.secrets); {
	case err != nil && h.unknown:
		return source.Undecided("without the values that are unknown, %v", err)
	case err != nil:
		return err
	}
	h.app.Adopt(rendered)
	h.app.RunsTests, h.app.SkipsCRDs = h.spec.Test.Enable, h.spec.Install.CRDs == "Skip"
	h.app.ValuesWriter, h.app.PatchWriter = h.setValues, h.addPatch
	return h.postRender(ctx)
}

// releaseName is cut to Helm's limit as Flux cuts it.
func (h *release) releaseName() string {
	const longest, digits = 53, 12
	name := cmp.Or(h.spec.ReleaseName, strings.TrimPrefix(h.spec.TargetNamespace+"-"+h.GetName(), "-"))
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-digits-1], sha256.Sum256([]byte(name)))[:longest]
}

func (h *release) postRender(ctx context.Context) error {
	var objects, untouched []*manifest.Object
	for _, object := range h.app.Objects {
		switch isHook := source.Annotation(object, "helm.sh/hook") != ""; {
		case isHook && h.spec.Install.DisableHooks && h.spec.Upgrade.DisableHooks:
		case isHook && h.spec.PostRenderStrategy == "nohooks":
			untouched = append(untouched, object)
		default:
			objects = append(objects, object)
		}
	}
	h.app.Objects = nil
	for i, renderer := range h.spec.PostRenderers {
		if len(objects) == 0 {
			break
		}
		at := fieldpath.Keys("spec", "postRenderers").Index(i)
		if len(renderer.Kustomize.StrategicMerge)+len(renderer.Kustomize.JSON6902) > 0 {
			return source.At(at, source.Undecided("it has patchesStrategicMerge or patchesJson6902, which Flux has removed; restate them as patches"))
		}
		var err error
		if objects, err = h.Overlays.PostRender(ctx, objects, renderer.Kustomize.Patches, renderer.Kustomize.Images); err != nil {
			return source.At(at, fmt.Errorf("post-render: %w", err))
		}
	}
	for _, object := range objects {
		h.app.Objects = append(h.app.Objects, h.spec.label(object))
	}
	h.app.Objects = append(h.app.Objects, untouched...)
	return nil
}
