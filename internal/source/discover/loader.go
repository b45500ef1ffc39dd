// Package discover turns the inputs of a command into apps.
//
// A Loader can load the same inputs again with trial edits on top, and then
// repeats only the work that they touch. It may import every package under
// source.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Loader reads inputs. It is safe for concurrent use.
type Loader struct {
	options Options
	client  *fetch.Client
	charts  *helm.Store
}

// NewLoader returns a loader. It silences the standard logger, to which Helm
// writes warnings that quote values.
func NewLoader(o Options) *Loader {
	log.SetOutput(io.Discard)
	o.Namespace = cmp.Or(o.Namespace, "default")
	client := fetch.New(o.Fetch)
	return &Loader{options: o, client: client, charts: helm.NewStore(client)}
}

// Apps returns every app among the inputs, in a stable order. An input that
// cannot be read or rendered gives an app with Err; the error is for wrong usage.
func (l *Loader) Apps(ctx context.Context, files *workspace.Files) ([]*source.App, error) {
	t := tree.Tree{Files: files}
	var apps []*source.App
	for _, input := range l.options.Inputs {
		app := &source.App{Route: source.Manifests, Namespace: l.options.Namespace}
		apps = append(apps, app)
		info, err := os.Stat(input)
		alias, _, _ := strings.Cut(input, "/")
		var chart *helm.Chart
		switch {
		case input == workspace.Stdin:
			app.Objects, app.Err = t.Objects(input)
		case l.options.Repo != "" || strings.Contains(input, "://") || (err != nil && l.client.Knows(alias)):
			chart, app.Err = l.charts.Remote(fetch.Chart{Repo: l.options.Repo, Name: input, Version: l.options.Version, Direct: true})
		case helm.IsChart(t, input) || strings.HasSuffix(input, ".tgz"):
			chart, app.Err = l.charts.Local(t, input)
		case err == nil && info.IsDir():
			app.Err = t.Walk(input, func(e tree.Entry) error {
				if e.Info.IsDir() && strings.HasPrefix(e.Info.Name(), ".") {
					return fs.SkipDir
				}
				if !tree.IsManifest(e.Name) {
					return nil
				}
				objects, err := t.Objects(e.Path)
				if app.Objects = append(app.Objects, objects...); errors.Is(err, manifest.ErrNotManifest) {
					return nil
				}
				return err
			})
		default:
			app.Objects, app.Err = t.Objects(input)
		}
		if chart != nil {
			app.Route = source.Helm
			values, err := l.values(files, l.options.ValueFiles)
			if err != nil {
				return nil, err
			}
			o := l.options
			release, err := chart.Release(ctx, helm.Settings{Name: cmp.Or(o.ReleaseName, "release-name"), Namespace: o.Namespace, KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, SkipSchema: o.SkipSchemaValidation}, values)
			if app.Err = err; err == nil {
				app.Adopt(release)
			}
		}
	}
	addCRDs(apps)
	return apps, ctx.Err()
}

// addCRDs gives each release those definitions in its crds directory that any
// object among the inputs needs.
func addCRDs(apps []*source.App) {
	kinds := map[string]bool{}
	for _, app := range apps {
		for _, object := range app.Objects {
			kinds[object.GetKind()] = true
		}
	}
	for _, app := range apps {
		if app.Release == nil || app.SkipsCRDs {
			continue
		}
		crds, err := app.Release.CRDs(kinds)
		if err != nil {
			app.Err = errors.Join(app.Err, fmt.Errorf("read chart %q: %w", app.Release.Chart.Name(), err))
		}
		app.Objects = append(app.Objects, crds...)
	}
}
