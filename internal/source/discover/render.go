package discover

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// rendering is the apps of one node. It never changes, so later loads can share it.
type rendering struct {
	apps         []*source.App
	declarations []*declaration
	// reads and omits are the apps', as real paths.
	reads, omits []string
	// pool and files are those that it was rendered with, and know what it asked.
	// Both are nil if it is only an error.
	pool  *source.Pool
	files *workspace.Files
}

// unitID is the same for a unit in every load that would render it alike.
type unitID struct {
	path, root, cluster, install string
	direct                       bool
}

// id is the same in a later load if what declares the node has not changed.
func (n *node) id() any {
	if n.declaration != nil {
		return n.declaration
	}
	u := n.unit
	return unitID{u.Path, u.Home.Root, u.cluster, fmt.Sprintf("%q", u.Install), u.Direct}
}

func (s *survey) render(ctx context.Context, n *node) *rendering {
	r := s.unchanged(n)
	switch {
	case r != nil:
	case ctx.Err() != nil || s.declared.Load() > source.MaxApps:
		return &rendering{}
	default:
		pool := s.pool.For(n.asker())
		if r = s.keeper.restore(ctx, s, n, pool); r == nil {
			r = s.renderAnew(ctx, n, pool.For(n.asker()))
			s.keeper.note(n, r)
		}
	}
	s.declared.Add(int64(len(r.declarations)))
	return r
}

// asker is the node's declaration, if it has one.
func (n *node) asker() *source.Declared {
	if n.declaration == nil {
		return nil
	}
	return n.declared
}

func (s *survey) renderAnew(ctx context.Context, n *node, pool *source.Pool) *rendering {
	r := &rendering{pool: pool, files: s.files}
	if s.keeper != nil {
		r.files = s.files.Watched()
	}
	if n.declaration != nil {
		s.renderDeclaration(ctx, n.declaration, r)
		return r
	}
	u, t := n.unit, n.unit.Target
	t.Home.Files, t.Cluster = r.files, u.cluster
	s.renderTarget(ctx, u.source, u.outline, t, r)
	return r
}

// renderDeclaration follows one that deploys itself to the form that it settles in,
// since it may set its own path or variables.
func (s *survey) renderDeclaration(ctx context.Context, d *declaration, r *rendering) {
	const maxForms = 3
	for form := 1; ; form++ {
		declared := *d.declared.Complete()
		declared.Home.Files = r.files
		s.renderTarget(ctx, d.source, d.outline, source.Target{Declared: &declared}, r)
		i := slices.IndexFunc(r.declarations, func(next *declaration) bool { return next.identity() == d.identity() })
		if i >= 0 && r.declarations[i].key != d.key && form < maxForms {
			d = r.declarations[i]
			continue
		}
		if i >= 0 && !d.outline.SyncsItself {
			r.apps[0].Assumptions = append(r.apps[0].Assumptions, fmt.Sprintf("%s deploys itself; that cycle is followed once", d.declared.Ref()))
		}
		return
	}
}

func (s *survey) renderTarget(ctx context.Context, from source.Source, outline source.Outline, t source.Target, r *rendering) {
	earlier := len(r.pool.Answers())
	apps, home := from.Render(ctx, t, r.pool), t.Home
	if t.Declared != nil {
		home = t.Declared.Home
	}
	for _, app := range apps {
		if app.Kind = outline.Kind; t.Declared == nil {
			app.Path, app.Cluster = outline.Path, t.Cluster
		}
		for _, answer := range r.pool.Answers()[earlier:] {
			if answer.Name != "" && len(answer.Objects) > 0 {
				app.Consults = append(app.Consults, answer.Objects[0].Origin.File)
			}
		}
		for _, path := range app.Reads {
			r.reads = append(r.reads, s.real(path))
		}
	}
	s.take(apps, home, r)
}

// take makes some apps those of a rendering.
func (s *survey) take(apps []*source.App, home tree.Tree, r *rendering) {
	r.apps, r.omits, r.declarations = apps, nil, nil
	for i, app := range apps {
		for _, path := range app.Omits {
			r.omits = append(r.omits, s.real(path))
		}
		all := slices.Clip(app.Generates)
		for _, object := range app.Objects {
			if Declares(object) {
				all = append(all, app.Declare(object, home))
			}
		}
		for _, declared := range all {
			spec, _ := json.Marshal(declared.Object.Object["spec"])
			d := &declaration{declared: declared, holder: i, key: sha256.Sum256(fmt.Appendf(spec, "%q %q", declared.Cluster, declared.Ref()))}
			d.source, d.outline = recognise(s.sources, source.Target{Declared: declared})
			d.fingerprint = sync.OnceValue(func() string { return declared.Fingerprint(s.env) })
			r.declarations = append(r.declarations, d)
		}
	}
}

// failed is the rendering of a node that is refused.
func (n *node) failed(err error) *rendering {
	if n.declaration == nil {
		o := n.unit.outline
		return &rendering{apps: []*source.App{{Kind: o.Kind, Path: o.Path, Route: source.Manifests, Err: fmt.Errorf("read %q: %w", o.Path, err)}}}
	}
	d := n.declared
	app := &source.App{Name: d.GetName(), Kind: d.GetKind(), Cluster: d.Cluster, Route: source.Manifests, Namespace: d.GetNamespace(), Origin: d.Locate(nil)}
	app.Fail(d, err)
	return &rendering{apps: []*source.App{app}}
}

// unchanged returns the node's rendering from the load before, if it still holds.
func (s *survey) unchanged(n *node) *rendering {
	if s.before == nil {
		return nil
	}
	r := s.before.renderings[n.id()]
	if r == nil || slices.ContainsFunc(r.reads, func(path string) bool { return s.changed[path] }) {
		return nil
	}
	pool := s.pool.For(n.asker())
	if slices.ContainsFunc(r.pool.Answers(), func(a source.Answer) bool { return !slices.Equal(pool.Ask(a.Question), a.Objects) }) {
		return nil
	}
	return r
}

// changes holds the real paths of the files that differ between two loads, and of
// all directories above them.
func (l *Loader) changes(before, now *workspace.Files) map[string]bool {
	changed, earlier := map[string]bool{}, map[string][]byte{}
	mark := func(path string) {
		for ; !changed[path]; path = filepath.Dir(path) {
			changed[path] = true
		}
	}
	for _, edit := range before.Edits() {
		earlier[l.real(edit.Path)] = edit.Data
	}
	for _, edit := range now.Edits() {
		path := l.real(edit.Path)
		if data, ok := earlier[path]; !ok || !bytes.Equal(data, edit.Data) {
			mark(path)
		}
		delete(earlier, path)
	}
	for path := range earlier {
		mark(path)
	}
	return changed
}

// again returns the scan with the changed files read anew. Edits add no candidate.
func (s *scan) again(files *workspace.Files, changed map[string]bool) *scan {
	next := *s
	next.candidates = slices.Clone(s.candidates)
	for i, c := range s.candidates {
		if !changed[c.real] || c.environment {
			continue
		}
		fresh := *c
		fresh.Home.Files = files
		if s.loader.recognise(&fresh).source != nil {
			next.candidates[i] = &fresh
		}
	}
	return &next
}
