package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/limit"
)

// placeholder is the release name that `helm template` makes up.
const placeholder = "release-name"

// Render implements source.Source. Helm's flags for values apply only to a chart
// that the command line names.
func (s *Source) Render(ctx context.Context, t source.Target, pool *source.Pool) []*source.App {
	app := &source.App{Route: source.Helm, Namespace: cmp.Or(t.Install.Namespace, s.Env.Namespace)}
	app.Err = s.render(ctx, t, pool, app)
	return []*source.App{app}
}

func (s *Source) render(ctx context.Context, t source.Target, pool *source.Pool, app *source.App) error {
	app.Reads = append([]string{path(t)}, t.Install.Values...)
	chart, err := s.load(t)
	if err != nil || (chart.IsLibrary() && !t.Direct) {
		return err
	}
	flags, valueFiles := Flags{}, t.Install.Values
	if t.Direct {
		flags = s.Flags
		if valueFiles, err = source.KeptValues(t.Home.Files, chart, flags.ValueFiles, flags.Kept); err != nil {
			return err
		}
	}
	app.Reads = slices.Concat(app.Reads[:1], chart.Dirs(), valueFiles)
	if n := len(valueFiles); n > 0 && source.IsUsers(valueFiles[n-1]) {
		app.Origin = result.Origin{File: valueFiles[n-1], Line: 1}
	}
	if r := flags.Release; r != nil && r.Chart != chart.Name() {
		return fmt.Errorf("release %s is of chart %q, and %s is chart %q", flags.ReleaseName, r.Chart, t.Path, chart.Name())
	}
	values, err := s.values(t, flags, valueFiles)
	if err != nil {
		return err
	}
	settings := pool.Settings(t.Cluster, cmp.Or(t.Install.ReleaseName, s.Flags.ReleaseName), app.Namespace)
	settings.SkipSchema, settings.IsUpgrade = s.Flags.SkipSchemaValidation, s.Flags.IsUpgrade
	release, err := release(ctx, chart, settings, values, app)
	if err != nil {
		return err
	}
	app.Adopt(release)
	if r, version := flags.Release, release.Chart.Metadata.Version; r != nil && r.Version != version {
		app.Findings = append(app.Findings, result.Finding{
			Stage: result.StageSource, Severity: result.Warning,
			Message: fmt.Sprintf("release %s has version %s of its chart, so an upgrade with this one also moves it to %s", flags.ReleaseName, r.Version, version),
		})
	}
	if template := release.UpgradeTemplate(); template != "" && !s.Flags.IsUpgrade {
		app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is rendered as for a first install; --is-upgrade checks the pods of an upgrade", template))
	}
	if t.Direct && !flags.HasValues() && chart.Dir != "" {
		if files := slices.Sorted(maps.Values(environments(chart.Dir))); len(files) > 0 && source.IsChartOfApps(home(t), chart.Dir) {
			app.Assumptions = append(app.Assumptions, fmt.Sprintf("%s is rendered with its defaults; to check an environment, pass its values, as in -f %s", chart.Dir, helm.ShellWord(files[0])))
		}
	}
	otherwise := cmp.Or(flags.Kept, "values.yaml")
	if !t.Direct {
		otherwise = chart.Path("values.yaml")
	}
	var installed []source.Layer
	if flags.Release != nil {
		installed = []source.Layer{{Name: "the installed release", Values: source.Parsed(flags.Release.Values)}}
	}
	app.ValuesWriters = source.HelmWriters(t.Home.Files, release, valueFiles, otherwise, installed...)
	return nil
}

// release renders the chart. A release without a name gets the placeholder, or
// the chart's own name if the chart refuses that.
func release(ctx context.Context, chart *helm.Chart, settings helm.Settings, values *helm.Values, app *source.App) (*helm.Release, error) {
	if settings.Name != "" {
		return chart.Release(ctx, settings, values)
	}
	settings.Name = placeholder
	rendered, err := chart.Release(ctx, settings, values)
	if err == nil {
		app.Placeholder = placeholder
		return rendered, nil
	}
	if errors.Is(err, limit.ErrExceeded) {
		return nil, err
	}
	settings.Name = chart.Name()
	rendered, errNamed := chart.Release(ctx, settings, values)
	if errNamed != nil {
		return nil, err
	}
	app.Findings = append(app.Findings, result.Finding{
		Stage: result.StageSource, Severity: result.Warning, Message: err.Error(), Origin: result.Origin{File: chart.Path("Chart.yaml")},
		Hint: fmt.Sprintf("only the placeholder name %q causes this, so the release is checked as %q; give its real name with --release-name", placeholder, chart.Name()),
	})
	return rendered, nil
}

func (s *Source) load(t source.Target) (*helm.Chart, error) {
	if !s.isRemote(t) {
		return s.Env.Charts.Local(home(t), path(t))
	}
	ref := fetch.Chart{Repo: s.Flags.Repo, Name: t.Path, Version: s.Flags.Version, Direct: true}
	if ref.Version == "" && s.Flags.Devel {
		ref.Version = ">0.0.0-0"
	}
	return s.Env.Charts.Remote(t.Home.Files, ref)
}
