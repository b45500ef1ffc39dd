package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/fieldpath"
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
	Install     struct {
		action
		ServerSideApply *bool `json:"serverSideApply"`
	} `json:"install"`
	Upgrade action `json:"upgrade"`
	Test    struct {
		Enable  bool         `json:"enable"`
		Filters []testFilter `json:"filters"`
	} `json:"test"`
	PostRenderStrategy string `json:"postRenderStrategy"`
	PostRenderers      []struct {
		Kustomize struct {
			Patches []types.Patch `json:"patches"`
			Images  []types.Image `json:"images"`
			removedPatches
		} `json:"kustomize"`
	} `json:"postRenderers"`
}

type chartSpec struct {
	Chart                    string    `json:"chart"`
	Version                  string    `json:"version"`
	SourceRef                reference `json:"sourceRef"`
	ValuesFiles              []string  `json:"valuesFiles"`
	ReconcileStrategy        string    `json:"reconcileStrategy"`
	IgnoreMissingValuesFiles bool      `json:"ignoreMissingValuesFiles"`
	// Only the API's first beta version has this.
	ValuesFile string `json:"valuesFile"`
}

type action struct {
	DisableSchemaValidation bool   `json:"disableSchemaValidation"`
	DisableHooks            bool   `json:"disableHooks"`
	CRDs                    string `json:"crds"`
	SkipCRDs                bool   `json:"skipCRDs"`
}

// release is one HelmRelease while it is rendered.
type release struct {
	renderer
	*source.Declared
	spec       releaseSpec
	controller helmController
	app        *source.App
	values     helm.Values
	// layers are the places of valuesFrom that give whole values.
	layers source.Layers
	// unknown says that some of the values could not be had.
	unknown bool
}

// release returns the app of a HelmRelease.
func (r renderer) release(ctx context.Context, d *source.Declared) *source.App {
	h := &release{renderer: r, Declared: d, app: &source.App{Name: d.GetName(), Route: source.Flux, Origin: d.Locate(nil)}}
	err := d.Spec(&h.spec)
	h.controller = r.helmController(d.Cluster)
	h.setRoute()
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
	settings := h.Pool.Settings(h.app.Cluster, h.releaseName(), h.app.Namespace)
	settings.Major = h.controller.major
	// The release must get past the schema both when installed and when upgraded.
	settings.SkipSchema = h.spec.Install.DisableSchemaValidation && h.spec.Upgrade.DisableSchemaValidation
	rendered, err := chart.Release(ctx, settings, &h.values)
	switch err = secret.Conceal(err, h.app.Secrets); {
	case err != nil && h.unknown:
		return source.Undecided("without the values that are unknown, %v", err)
	case err != nil:
		return err
	}
	h.app.Adopt(rendered)
	h.app.RunsTests, h.app.SkipsCRDs = h.spec.Test.Enable, h.spec.Install.CRDs == "Skip" || (h.spec.Install.CRDs == "" && h.spec.Install.SkipCRDs)
	h.addWriters()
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
