package discover

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/argocd"
	"podtailor.dev/podtailor/internal/source/flux"
)

// node is a unit, or a declaration that was reached from one, with its apps.
type node struct {
	unit     *unit
	parent   *node
	declared *source.Declared
	// key is the same for equal declarations in one cluster.
	key      [sha256.Size]byte
	apps     []*source.App
	children []*node
	// generated are an ApplicationSet's Applications.
	generated []*source.Declared
}

func (n *node) isSet() bool { return n.declared != nil && argocd.IsApplicationSet(n.declared.Object) }

func isFlux(o *manifest.Object) bool { return flux.IsKustomization(o) || flux.IsRelease(o) }

// Declares reports whether an object declares apps, which a Loader follows.
func Declares(o *manifest.Object) bool {
	return argocd.IsApplication(o) || argocd.IsApplicationSet(o) || isFlux(o)
}

// inParallel uses all cores, and a few workers more for those that wait on a server.
func inParallel[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 2)
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait()
}

// expand renders nodes and all that they declare, a level at a time, so that the
// outcome does not depend on timing. What waits for the pool goes last, and
// HelmReleases are set aside.
func (s *survey) expand(ctx context.Context, pending []*node) {
	for len(pending) > 0 && ctx.Err() == nil {
		var ready, waiting []*node
		for _, n := range pending {
			if s.isReady(n) {
				ready = append(ready, n)
			} else {
				waiting = append(waiting, n)
			}
		}
		if len(ready) == 0 {
			ready, waiting = waiting, nil
		}
		s.progress(len(ready), "")
		inParallel(ready, func(n *node) { s.render(ctx, n) })
		s.refuseSets(ready)
		pending = waiting
		for _, n := range ready {
			for _, child := range s.adopt(n) {
				if flux.IsRelease(child.declared.Object) {
					s.releases = append(s.releases, child)
				} else {
					pending = append(pending, child)
				}
			}
		}
	}
}

func (s *survey) isReady(n *node) bool {
	if n.declared != nil && flux.IsKustomization(n.declared.Object) {
		return s.flux.Ready(n.declared)
	}
	return !n.isSet()
}

func (s *survey) render(ctx context.Context, n *node) {
	if ctx.Err() != nil {
		return
	}
	d, what := n.declared, n.unit.path
	if d != nil {
		what = d.Ref().String()
	}
	defer s.progress(0, what)
	switch {
	case d == nil:
		n.apps = s.renderUnit(ctx, n.unit)
	case argocd.IsApplication(d.Object):
		n.apps = s.argo.Application(ctx, d)
	case n.isSet():
		if s.generated.Load() <= source.MaxApps {
			n.apps = make([]*source.App, 1)
			n.apps[0], n.generated = s.argo.Generate(ctx, d)
			s.generated.Add(int64(len(n.generated)))
		}
	case flux.IsKustomization(d.Object):
		n.apps = s.flux.Kustomization(ctx, d)
	default:
		n.apps = []*source.App{s.flux.Release(ctx, d)}
	}
}

// adopt takes in what a node rendered, and returns the nodes that it declares.
func (s *survey) adopt(n *node) []*node {
	declarations := n.generated
	for _, app := range n.apps {
		app.Kind = [...]string{source.KindManifests, source.KindOverlay, source.KindChart, source.KindChart}[n.unit.kind]
		if app.Path = n.unit.path; n.declared != nil {
			app.Kind, app.Path, app.DeployedBy = n.declared.GetKind(), "", n.parent.apps[0]
		}
		s.claim(n.unit, app)
		if n.declared != nil || n.unit.kind != manifestFile {
			s.pool.Deploy(app)
		}
		for _, object := range app.Objects {
			if Declares(object) {
				declarations = append(declarations, app.Declare(object, n.unit.home))
			}
		}
	}
	if room := source.MaxApps - len(s.visited); len(declarations) > room {
		n.apps[0].Fail(declarations[room], errTooMany)
		return nil
	}
	for _, d := range declarations {
		spec, _ := json.Marshal(d.Object.Object["spec"])
		child := &node{unit: n.unit, parent: n, declared: d, key: sha256.Sum256(fmt.Appendf(spec, "%q %q", d.Cluster, d.Ref()))}
		if err := s.admit(child); err != nil {
			n.apps[0].Fail(d, err)
		} else if visit := (visit{n.unit, child.key}); !s.visited[visit] {
			s.visited[visit], n.children = true, append(n.children, child)
		}
	}
	return n.children
}

type visit struct {
	unit *unit
	key  [sha256.Size]byte
}
