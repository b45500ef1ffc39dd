package discover

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/argocd"
	"podtailor.dev/podtailor/internal/source/flux"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
)

// survey is one load. It renders units in the order in which they are likely to
// use one another, and drops each that turns out to be part of another.
type survey struct {
	*Loader
	units []*unit
	pool  *source.Pool
	argo  *argocd.Renderer
	flux  flux.Renderer

	// releases wait until all that they could refer to is in the pool.
	releases []*node
	visited  map[visit]bool
	// generated counts the Applications that sets have made.
	generated atomic.Int64
	// reads and omits map a real path to the units whose apps read it, or leave
	// it out on purpose.
	reads, omits map[string]map[*unit]bool
	real         map[string]string

	mu          sync.Mutex
	done, total int
}

func newSurvey(l *Loader, units []*unit) *survey {
	pool := &source.Pool{}
	pool.Add("", l.options.Existing)
	for _, u := range units {
		pool.Add(u.cluster, u.objects)
	}
	return &survey{
		Loader: l, units: units, pool: pool, visited: map[visit]bool{},
		reads: map[string]map[*unit]bool{}, omits: map[string]map[*unit]bool{}, real: map[string]string{},
		argo: &argocd.Renderer{Env: l.env, Overlays: l.overlays, Pool: pool},
		flux: flux.Renderer{Env: l.env, Overlays: l.overlays, Pool: pool},
	}
}

func (s *survey) run(ctx context.Context) {
	s.wave(ctx, func(u *unit) bool { return (u.direct && u.kind >= localChart) || (u.declares() && !u.named) })
	s.wave(ctx, func(u *unit) bool { return u.kind == overlay && !u.named })
	s.renderReleases(ctx)
	s.wave(ctx, func(u *unit) bool { return u.kind == localChart })
	// Those left are named only by one another, or by something that failed.
	s.wave(ctx, func(u *unit) bool { return u.kind == overlay })
	s.renderReleases(ctx)
	s.wave(ctx, func(u *unit) bool { return u.kind == manifestFile && (!u.named || u.direct) })
}

func (u *unit) declares() bool { return slices.ContainsFunc(u.objects, Declares) }

func (s *survey) wave(ctx context.Context, includes func(*unit) bool) {
	var roots []*node
	for _, u := range s.units {
		if u.root == nil && !u.dropped && includes(u) && len(s.users(u)) == 0 {
			u.root = &node{unit: u}
			roots = append(roots, u.root)
		}
	}
	s.expand(ctx, roots)
	s.dropParts()
}

func (s *survey) renderReleases(ctx context.Context) {
	for len(s.releases) > 0 && ctx.Err() == nil {
		releases := slices.DeleteFunc(s.releases, func(n *node) bool { return n.unit.dropped })
		s.releases = nil
		s.expand(ctx, releases)
	}
	s.dropParts()
}

func (s *survey) renderUnit(ctx context.Context, u *unit) []*source.App {
	var apps []*source.App
	switch u.kind {
	case manifestFile:
		app := &source.App{Route: source.Manifests, Namespace: s.env.Namespace, Objects: u.objects, Err: u.err}
		if errors.Is(u.err, errStray) {
			app.Err, app.Findings = nil, []result.Finding{{Stage: result.StageSource, Severity: result.Warning, Message: u.err.Error(), Origin: result.Origin{File: u.path}}}
		}
		apps = append(apps, app)
	case overlay:
		var err error
		apps, err = s.overlays.Build(ctx, kustomize.Request{Tree: u.home, Dir: filepath.Dir(u.path), Charts: s.env.Settings("", s.env.Namespace)})
		if apps[0].Err = err; errors.Is(err, source.ErrUndecided) {
			apps[0].Err, apps[0].Findings = nil, []result.Finding{{Stage: result.StageSource, Severity: result.Undecided, Message: err.Error(), Origin: result.Origin{File: u.path}}}
		}
		for _, app := range apps {
			if !u.direct {
				app.Name = filepath.ToSlash(filepath.Dir(u.path))
			}
		}
	default:
		apps = append(apps, s.renderChart(ctx, u))
	}
	for _, app := range apps {
		app.Cluster = u.cluster
	}
	return apps
}

// progress adds to the total, or tells of one finished piece of work.
func (s *survey) progress(more int, finished string) {
	if s.options.Progress == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total += more; finished != "" {
		s.done++
		s.options.Progress(s.done, s.total, finished)
	}
}

func (s *survey) claim(by *unit, app *source.App) {
	note := func(claims map[string]map[*unit]bool, paths []string) {
		for _, path := range paths {
			if s.real[path] == "" {
				s.real[path] = tree.Real(path)
			}
			if path = s.real[path]; claims[path] == nil {
				claims[path] = map[*unit]bool{}
			}
			claims[path][by] = true
		}
	}
	note(s.reads, app.Reads)
	note(s.omits, app.Omits)
}

// users lists the other units whose apps are made from u, or leave it out. What
// the command line names, and a file that declares apps, is never left out: a
// root Application often excludes its own file.
func (s *survey) users(u *unit) []*unit {
	if u.direct && u.kind >= localChart {
		return nil
	}
	var users []*unit
	add := func(claims map[*unit]bool) {
		for user := range claims {
			if user != u {
				users = append(users, user)
			}
		}
	}
	add(s.reads[u.real])
	if u.direct || u.declares() {
		return users
	}
	add(s.omits[u.real])
	for dir := filepath.Dir(u.real); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		add(s.reads[dir])
		add(s.omits[dir])
	}
	return users
}

// dropParts drops each rendered unit that another uses. Of those that use one
// another, the first stays.
func (s *survey) dropParts() {
	position := make(map[*unit]int, len(s.units))
	for i, u := range s.units {
		position[u] = i
	}
	for _, u := range s.units {
		u.dropped = u.dropped || (u.root != nil && slices.ContainsFunc(s.users(u), func(user *unit) bool {
			return position[user] < position[u] || !slices.Contains(s.users(user), u)
		}))
	}
}
