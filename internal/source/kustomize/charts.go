package kustomize

import (
	"cmp"
	"context"
	"errors"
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
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// chartEntry is one element of a kustomization's helmCharts.
type chartEntry struct {
	types.HelmChart
	tree tree.Tree
	file string
	at   fieldpath.Path
}

// inflate renders a kustomization's charts, and lists their objects among its
// resources in their place.
func (v *view) inflate(ctx context.Context, t tree.Tree, file string, k *types.Kustomization, namespace string) error {
	home := types.HelmDefaultHome
	if k.HelmGlobals != nil {
		home = cmp.Or(k.HelmGlobals.ChartHome, home)
	}
	for i, chart := range k.HelmCharts {
		e := chartEntry{chart, t, file, fieldpath.Keys("helmCharts").Index(i)}
		if v.request.ByFlux {
			return fmt.Errorf("%s: Flux does not build helmCharts; use a HelmRelease", e.locate(nil))
		}
		e.Namespace = cmp.Or(e.Namespace, namespace, v.request.Charts.Namespace)
		app, err := v.release(ctx, e, e.beside(home))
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
		chart, err = v.env.Charts.Remote(fetch.Chart{Repo: e.Repo, Name: e.Name, Version: e.Version})
	}
	if err != nil {
		return nil, err
	}
	for _, dir := range chart.Dirs() {
		v.note(tree.Real(dir))
	}
	values, err := v.values(e, chart)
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
	app := &source.App{Route: source.Kustomize, Namespace: e.Namespace, SkipsCRDs: !e.IncludeCRDs, ValuesWriters: []source.ValuesWriter{e.setValues}}
	app.Adopt(release)
	return app, nil
}

// values merges the values file with the inline values as valuesMerge says, and
// then the additional files.
func (v *view) values(e chartEntry, chart *helm.Chart) (*helm.Values, error) {
	values := &helm.Values{}
	inline := func() {
		values.Merge(e.ValuesInline, helm.Place{Locate: func(path fieldpath.Path) result.Origin {
			return e.locate(fieldpath.Keys("valuesInline").Join(path))
		}})
	}
	file := func(name string) error {
		if fetch.IsURL(name) {
			data, err := v.env.Client.File(name)
			return cmp.Or(err, values.MergeFile(fetch.Redact(name), data))
		}
		v.note(tree.Real(e.beside(name)))
		data, err := e.tree.Read(e.beside(name))
		return cmp.Or(err, values.MergeFile(e.tree.Name(e.beside(name)), data))
	}
	var err error
	switch {
	case !slices.Contains([]string{"", "override", "merge", "replace"}, e.ValuesMerge):
		err = errors.New("valuesMerge must be one of merge, override and replace")
	case e.ValuesMerge == "merge" && e.ValuesFile == "":
		// The chart's own values stand in for the file, and so win.
		inline()
		defaults, _ := chart.File("values.yaml")
		err = values.MergeFile(chart.Path("values.yaml"), defaults)
	case e.ValuesMerge == "merge":
		inline()
		err = file(e.ValuesFile)
	case e.ValuesFile == "" || (e.ValuesMerge == "replace" && len(e.ValuesInline) > 0):
		inline()
	default:
		err = file(e.ValuesFile)
		inline()
	}
	for _, name := range e.AdditionalValuesFiles {
		err = cmp.Or(err, file(name))
	}
	return values, err
}

// setValues writes into whichever of the chart's values win.
func (e chartEntry) setValues(files *workspace.Files, _ string, edits []yamledit.Edit) (*workspace.Files, string, error) {
	name := ""
	switch {
	case len(e.AdditionalValuesFiles) > 0:
		name = e.AdditionalValuesFiles[len(e.AdditionalValuesFiles)-1]
	case len(e.ValuesInline) == 0 || e.ValuesMerge == "merge":
		name = e.ValuesFile
	}
	if name != "" && !fetch.IsURL(name) {
		return source.EditFile(files, e.tree.Name(e.beside(name)), edits)
	}
	return source.EditFile(files, e.tree.Name(e.file), source.Below(e.at.Key("valuesInline"), edits))
}

func (e chartEntry) beside(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(e.file), name)
}

func (e chartEntry) locate(path fieldpath.Path) result.Origin {
	data, _ := e.tree.Read(e.file)
	return result.Origin{File: e.tree.Name(e.file), Line: manifest.Lines(data)(e.at.Join(path))}
}
