// Package discover turns the inputs of a command into apps.
//
// A directory is searched whole. What an app is made from, such as the base of an
// overlay or the chart of an Application, is not checked again by itself, and what
// no root reaches is marked as not deployed. A Loader can load the same inputs
// again with trial edits on top, and then renders only what they reach.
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
	"sync/atomic"

	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Loader reads inputs. It is safe for concurrent use.
type Loader struct {
	*shared
	options Options
	// top is the only input, if there is only one.
	top string
	// whole marks the loader that WorkTree returns.
	whole bool
	// last is the latest load, from which the next takes all that has not changed.
	last atomic.Pointer[survey]
	// workTree is the loader that WorkTree returns.
	workTree func() *Loader
}

// shared is what the loaders of one command have in common.
type shared struct {
	usage   error
	env     *source.Env
	sources []source.Source

	paths workspace.Resolver
	given memo.Map[string, *source.Given]
}

// NewLoader returns a loader. It silences the standard logger, to which Helm
// writes warnings that quote values.
func NewLoader(o Options) *Loader {
	log.SetOutput(io.Discard)
	charts, errCharts := pairs("--chart", "NAME=PATH", o.Charts)
	checkouts, errCheckouts := pairs("--checkout", "URL=DIR", o.Checkouts)
	client := fetch.New(o.Fetch)
	env := &source.Env{
		Client: client, Charts: helm.NewStore(client, charts), Checkouts: checkouts, ServerSide: o.ServerSide,
		Namespace: cmp.Or(o.Namespace, "default"), KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, HelmVersion: o.HelmVersion,
	}
	env.Charts.Lookup = o.Lookup
	l := &Loader{options: o, shared: &shared{usage: cmp.Or(errCharts, errCheckouts), env: env, sources: newSources(env, o)}}
	if len(o.Inputs) == 1 {
		l.top = o.Inputs[0]
	}
	l.workTree = sync.OnceValue(l.widened)
	return l
}

// WorkTree returns a loader of the inputs and of the Git work trees around them,
// with nothing excluded. The two share their charts and builds.
func (l *Loader) WorkTree() *Loader { return l.workTree() }

func (l *Loader) widened() *Loader {
	o := l.options
	o.Inputs, o.Progress, o.AllInstalled, o.Exclude, o.MoreExclude = slices.Clone(o.Inputs), nil, true, nil, Exclude{}
	paths := slices.Clone(o.Inputs)
	for _, installed := range o.Installed {
		paths = append(paths, installed.Path)
	}
	for _, path := range paths {
		home := tree.Around(nil, path)
		if !home.Guessed && !slices.ContainsFunc(o.Inputs, func(input string) bool { return l.real(input) == l.real(home.Root) }) {
			o.Inputs = append(o.Inputs, home.Root)
		}
	}
	wide := &Loader{shared: l.shared, options: o, top: l.top, whole: true}
	wide.workTree = func() *Loader { return wide }
	wide.last.Store(l.last.Load())
	return wide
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
	s := l.newSurvey(files, l.last.Load())
	if l.options.chartFlags().HasValues() && !slices.ContainsFunc(s.units, (*unit).mayTakeValues) {
		return nil, errors.New("values (-f, --set) apply only to a chart given as an input, and none is")
	}
	// Which directories are clusters is known only once they are rendered, and each
	// must then be rendered with its own cluster's rules.
	if s.run(ctx); s.settleClusters() {
		s = l.newSurvey(files, s)
		s.run(ctx)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s.keeper.keep(s)
	apps := s.apps()
	s.before = nil
	l.last.Store(s)
	for _, app := range apps {
		if app.NotDeployed == "" {
			reportMistypedKinds(app)
		}
	}
	if !slices.ContainsFunc(apps, func(a *source.App) bool { return len(a.Objects)+len(a.Findings) > 0 || a.Err != nil }) {
		// A chart may be switched off on purpose, so this is no error.
		apps = append(apps, &source.App{Route: source.Manifests, Namespace: l.env.Namespace, Findings: []result.Finding{{
			Stage: result.StageSource, Severity: result.Warning, Message: "the inputs render no object, so nothing was checked",
		}}})
	}
	addCRDs(apps)
	return apps, nil
}

func (s *shared) real(path string) string { return s.paths.Real(path) }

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
		crds, err := app.CRDs(kinds)
		if err != nil {
			app.Err = errors.Join(app.Err, err)
		}
		app.Objects = append(slices.Clip(app.Objects), crds...)
	})
}
