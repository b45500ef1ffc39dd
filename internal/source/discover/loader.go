// Package discover turns the inputs of a command into apps.
//
// A directory is searched whole. What an app is made from, such as the base of an
// overlay or the chart of an Application, is not checked again by itself. A
// Loader can load the same inputs again with trial edits on top, and then repeats
// only the renders that they touch. It may import every package under source,
// and rules.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Loader reads inputs. It is safe for concurrent use.
type Loader struct {
	options  Options
	usage    error
	env      *source.Env
	overlays *kustomize.Builder

	// written holds the values files that fix has made for want of -f.
	written *sync.Map
	// workTree is the loader that WorkTree returns.
	workTree func() *Loader
}

// NewLoader returns a loader. It silences the standard logger, to which Helm
// writes warnings that quote values.
func NewLoader(o Options) *Loader {
	log.SetOutput(io.Discard)
	charts, errCharts := pairs("--chart", "NAME=PATH", o.Charts)
	checkouts, errCheckouts := pairs("--checkout", "URL=DIR", o.Checkouts)
	client := fetch.New(o.Fetch)
	env := &source.Env{
		Client: client, Charts: helm.NewStore(client, charts), Checkouts: checkouts,
		Namespace: cmp.Or(o.Namespace, "default"), KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, HelmVersion: o.HelmVersion,
	}
	l := &Loader{options: o, usage: cmp.Or(errCharts, errCheckouts), env: env, overlays: kustomize.NewBuilder(env), written: &sync.Map{}}
	l.workTree = sync.OnceValue(l.widened)
	return l
}

// WorkTree returns a loader of the inputs and of the Git work trees around them.
// The two share their charts and builds.
func (l *Loader) WorkTree() *Loader { return l.workTree() }

func (l *Loader) widened() *Loader {
	wide := *l
	wide.options.Inputs, wide.options.Progress = slices.Clone(l.options.Inputs), nil
	for _, input := range l.options.Inputs {
		if home := tree.Around(nil, input); !home.Guessed && !slices.Contains(wide.options.Inputs, home.Root) {
			wide.options.Inputs = append(wide.options.Inputs, home.Root)
		}
	}
	return &wide
}

func pairs(flag, form string, given []string) (map[string]string, error) {
	paths := map[string]string{}
	for _, pair := range given {
		name, path, _ := strings.Cut(pair, "=")
		if name == "" || path == "" {
			return nil, fmt.Errorf("%s %q: write it as %s", flag, fetch.Redact(pair), form)
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s %q: %w", flag, fetch.Redact(pair), errors.Unwrap(err))
		}
		paths[name] = path
	}
	return paths, nil
}

// Apps returns every app among the inputs, in a stable order. An input that
// cannot be read or rendered gives an app with Err; the error is for wrong usage.
func (l *Loader) Apps(ctx context.Context, files *workspace.Files) ([]*source.App, error) {
	if l.usage != nil {
		return nil, l.usage
	}
	units, empty := l.units(files)
	if l.options.hasValues() && !slices.ContainsFunc(units, func(u *unit) bool { return u.direct && (u.kind >= localChart || u.err != nil) }) {
		return nil, errors.New("values (-f, --set) apply only to a chart given as an input, and none is")
	}
	s := newSurvey(l, units)
	s.run(ctx)
	apps := append(s.apps(), empty...)
	for _, app := range apps {
		reportMistypedKinds(app)
	}
	if !slices.ContainsFunc(apps, func(a *source.App) bool { return len(a.Objects)+len(a.Findings) > 0 || a.Err != nil }) {
		// A chart may be switched off on purpose, so this is no error.
		apps = append(apps, &source.App{Route: source.Manifests, Namespace: l.env.Namespace, Findings: []result.Finding{{
			Stage: result.StageSource, Severity: result.Warning, Message: "the inputs render no object, so nothing was checked",
		}}})
	}
	addCRDs(apps)
	return apps, ctx.Err()
}

// units scans and reads all inputs. It also returns a failed app for each input
// that holds nothing, since that must not pass for a clean result.
func (l *Loader) units(files *workspace.Files) (units []*unit, empty []*source.App) {
	byInput := make([][]*unit, len(l.options.Inputs))
	seen := map[string]bool{}
	for i, input := range l.options.Inputs {
		byInput[i] = l.scan(files, input)
		for _, u := range byInput[i] {
			if u.real = tree.Real(u.path); !seen[u.real] {
				seen[u.real], units = true, append(units, u)
			}
		}
	}
	inParallel(slices.Concat(byInput...), func(u *unit) {
		if u.kind == manifestFile && u.err == nil {
			l.read(u)
		}
	})
	for i, input := range l.options.Inputs {
		found := byInput[i]
		isFile := len(found) == 1 && found[0].direct && input != workspace.Stdin
		if !slices.ContainsFunc(found, (*unit).holdsSomething) && (!isFile || !slices.ContainsFunc(units, (*unit).holdsSomething)) {
			err := fmt.Errorf("read %q: it holds no manifest, chart or kustomization", input)
			empty = append(empty, &source.App{Kind: source.KindManifests, Path: input, Route: source.Manifests, Namespace: l.env.Namespace, Err: err})
		}
	}
	markNamed(units)
	markClusters(units)
	return units, empty
}

func (u *unit) holdsSomething() bool {
	return u.kind != manifestFile || len(u.objects) > 0 || (u.err != nil && !errors.Is(u.err, errStray))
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
	inParallel(apps, func(app *source.App) {
		if app.Release == nil || app.SkipsCRDs {
			return
		}
		crds, err := app.Release.CRDs(kinds)
		if err != nil {
			app.Err = errors.Join(app.Err, fmt.Errorf("read chart %q: %w", app.Release.Chart.Name(), err))
		}
		app.Objects = append(slices.Clip(app.Objects), crds...)
	})
}
