package discover

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// renderChart renders a chart that no app names: with Helm's flags when the
// command line gives it, and with its own values when a directory holds it.
func (l *Loader) renderChart(ctx context.Context, u *unit) *source.App {
	app := &source.App{Route: source.Helm, Namespace: l.env.Namespace}
	chart, err := l.load(u)
	if !u.direct {
		app.Name = filepath.ToSlash(u.path)
	}
	if err != nil || (chart.IsLibrary() && !u.direct) {
		app.Err = err
		return app
	}
	o, values := l.options, &helm.Values{}
	settings := l.env.Settings(cmp.Or(o.ReleaseName, "release-name"), app.Namespace)
	settings.SkipSchema, settings.IsUpgrade = o.SkipSchemaValidation, o.IsUpgrade
	if u.direct {
		app.Reads = l.valueFiles(u.home.Files, chart)
		values, err = l.values(u.home.Files, app.Reads)
	}
	if n := len(app.Reads); n > 0 && source.IsUsers(app.Reads[n-1]) {
		app.Origin = result.Origin{File: app.Reads[n-1], Line: 1}
	}
	var release *helm.Release
	if err == nil {
		release, err = chart.Release(ctx, settings, values)
	}
	if app.Err = err; err != nil {
		return app
	}
	app.Adopt(release)
	if template := release.UpgradeTemplate(); template != "" && !o.IsUpgrade {
		app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is rendered as for a first install; --is-upgrade checks the pods of an upgrade", template))
	}
	app.ValuesWriters = []source.ValuesWriter{func(files *workspace.Files, outDir string, edits []yamledit.Edit) (*workspace.Files, string, error) {
		if err := source.Overridden(release, edits); err != nil {
			return nil, "", err
		}
		file := filepath.Join(outDir, "values.yaml")
		switch {
		case !u.direct:
			file = chart.Path("values.yaml")
		case len(o.ValueFiles) > 0:
			file = o.ValueFiles[len(o.ValueFiles)-1]
		default:
			l.written.Store(file, true)
		}
		return source.EditFile(files, file, edits)
	}}
	return app
}

func (l *Loader) load(u *unit) (*helm.Chart, error) {
	if u.kind == remoteChart {
		ref := fetch.Chart{Repo: l.options.Repo, Name: u.path, Version: l.options.Version, Direct: true}
		if ref.Version == "" && l.options.Devel {
			ref.Version = ">0.0.0-0"
		}
		return l.env.Charts.Remote(ref)
	}
	t := u.home
	if u.direct && (t.Guessed || t.Check(u.path) != nil) {
		// There is no repository to keep it in, so it reads as it does for helm.
		t = tree.Tree{Files: t.Files}
	}
	return l.env.Charts.Local(t, u.path)
}

// valueFiles are those of -f, or else the one that fix keeps. The chart's own
// values.yaml is read anyway.
func (l *Loader) valueFiles(files *workspace.Files, chart *helm.Chart) []string {
	if len(l.options.ValueFiles) > 0 {
		return slices.Clone(l.options.ValueFiles)
	}
	kept := filepath.Join(l.options.OutDir, "values.yaml")
	exists := l.options.OutDir != "" && tree.Tree{}.Has(kept)
	for _, edit := range files.Edits() {
		if _, ok := l.written.Load(edit.Path); ok {
			kept, exists = edit.Path, true
		}
	}
	if !exists || (chart.Dir != "" && tree.Real(kept) == tree.Real(chart.Path("values.yaml"))) {
		return nil
	}
	return []string{kept}
}
