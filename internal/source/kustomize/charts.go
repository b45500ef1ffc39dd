package kustomize

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/yamledit"
)

// chartEntry is one element of a kustomization's helmCharts, or the configuration
// of the built-in generator that does the same.
type chartEntry struct {
	types.HelmChart
	tree tree.Tree
	// dir is the kustomization's, and home the one that holds charts.
	dir, home string
	// text holds the entry, and at leads to it there. Without a file, it cannot be edited.
	text   yamledit.Locator
	at     fieldpath.Path
	locate func(fieldpath.Path) result.Origin
}

// inflate renders a kustomization's charts, and lists their objects among its
// resources in their place.
func (v *view) inflate(ctx context.Context, t tree.Tree, file string, k *types.Kustomization, namespace string) error {
	entries, err := v.takeGenerators(ctx, t, file, k)
	if err != nil {
		return err
	}
	for i, chart := range k.HelmCharts {
		at := fieldpath.Keys("helmCharts").Index(i)
		entries = append(entries, chartEntry{
			HelmChart: chart, tree: t, dir: filepath.Dir(file), home: cmp.Or(k.HelmGlobals, &types.HelmGlobals{}).ChartHome,
			text: yamledit.Locator{File: t.Name(file)}, at: at, locate: linesOf(t, file, at),
		})
	}
	for _, e := range entries {
		if v.request.ByFlux {
			return fmt.Errorf("%s: Flux does not build helmCharts; use a HelmRelease", e.locate(nil))
		}
		e.Namespace = cmp.Or(e.Namespace, namespace, v.request.Charts.Namespace)
		app, err := v.release(ctx, e, e.beside(cmp.Or(e.home, types.HelmDefaultHome)))
		if err != nil {
			return fmt.Errorf("%s: %w", e.locate(nil), err)
		}
		for _, object := range app.Objects {
			if hook, isTest := app.Hook(object); (hook != "" && e.SkipHooks) || (isTest && e.SkipTests) {
				continue
			}
			// Kustomize leaves the namespace of what has this annotation to the chart.
			data, err := marked(object.With(fieldpath.Keys("metadata", "annotations", konfig.HelmGeneratedAnnotation), "true"), v.mark(origin{base: object, app: app}))
			if err != nil {
				return err
			}
			path := v.add(filepath.Dir(file), data, []*manifest.Object{object})
			k.Resources = append(k.Resources, filepath.Base(path))
		}
		app.Objects, v.charts = nil, append(v.charts, app)
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	return nil
}

func (v *view) release(ctx context.Context, e chartEntry, home string) (*source.App, error) {
	if e.Version != "" && e.Repo != "" {
		home = filepath.Join(home, e.Name+"-"+e.Version)
	}
	var chart *helm.Chart
	var err error
	t, dir := e.tree, filepath.Join(home, e.Name)
	if wider, ok := widen(t, dir); ok {
		t = wider
	}
	if t.Has(dir) || (e.Repo == "" && !v.env.Charts.HasStandIn(e.Name)) {
		chart, err = v.env.Charts.Local(t, dir)
	} else {
		chart, err = v.env.Charts.Remote(t.Files, fetch.Chart{Repo: e.Repo, Name: e.Name, Version: e.Version})
	}
	if err != nil {
		return nil, err
	}
	for _, dir := range chart.Dirs() {
		v.note(tree.Real(dir))
	}
	app := &source.App{Route: source.Kustomize, Namespace: e.Namespace, SkipsCRDs: !e.IncludeCRDs}
	values, err := v.values(e, chart, app)
	if err != nil {
		return nil, err
	}
	settings := v.request.Charts
	settings.Name, settings.Namespace = cmp.Or(e.ReleaseName, e.NameTemplate, "release-name"), e.Namespace
	settings.KubeVersion, settings.APIVersions = cmp.Or(e.KubeVersion, settings.KubeVersion), slices.Concat(settings.APIVersions, e.ApiVersions)
	release, err := chart.Release(ctx, settings, values)
	if err != nil {
		return nil, err
	}
	app.Adopt(release)
	return app, nil
}

func (e chartEntry) beside(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(e.dir, name)
}

// linesOf finds the lines of what lies below a path in a file.
func linesOf(t tree.Tree, file string, at fieldpath.Path) func(fieldpath.Path) result.Origin {
	return func(path fieldpath.Path) result.Origin {
		data, _ := t.Read(file)
		return result.Origin{File: t.Name(file), Line: manifest.Lines(data)(at.Join(path))}
	}
}
