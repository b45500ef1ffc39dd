package kustomize

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Recognise implements source.Source, for a kustomization's file.
func (b *Builder) Recognise(t source.Target) (source.Outline, bool) {
	if t.Declared != nil || t.IsDir || !IsFile(t.Path) || (t.Direct && !(tree.Tree{}).Has(t.Path)) {
		return source.Outline{}, false
	}
	// A Flux Kustomization may happen to be saved under the same name.
	objects, _ := b.env.Objects(t.Home, t.Path)
	if slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.Group() != "kustomize.config.k8s.io" }) {
		return source.Outline{}, false
	}
	dir := filepath.Dir(t.Path)
	o := source.Outline{Kind: source.KindOverlay, Path: dir, Turn: source.TurnOverlays}
	if k, err := read(t.Home, t.Path); err == nil {
		o.Partial = k.Kind == types.ComponentKind
		eachPath(k, func(_ role, entry string) string {
			o.Names = append(o.Names, filepath.Join(dir, entry))
			return entry
		})
	}
	data, _ := t.Home.Read(t.Path)
	text, _ := manifest.Text(data)
	for _, m := range commentedEntry.FindAllSubmatch(text, -1) {
		if path := filepath.Join(dir, string(m[1])); !tree.Within(tree.Real(path), tree.Real(dir)) {
			o.Disabled = append(o.Disabled, path)
		}
	}
	return o, true
}

var commentedEntry = regexp.MustCompile(`(?m)^[ \t]*#[# \t]*-[ \t]*(?:path:[ \t]*)?["']?([^\s"'#:]+)["']?[ \t]*(?:#.*)?\r?$`)

// Render implements source.Source.
func (b *Builder) Render(ctx context.Context, t source.Target, pool *source.Pool) []*source.App {
	charts := pool.Settings(t.Cluster, "", cmp.Or(t.Install.Namespace, b.env.Namespace))
	apps, err := b.Build(ctx, Request{Tree: t.Home, Dir: filepath.Dir(t.Path), Charts: charts})
	if apps[0].Err = err; errors.Is(err, source.ErrUndecided) {
		undecided := result.Finding{Stage: result.StageSource, Severity: result.Undecided, Message: err.Error(), Origin: result.Origin{File: t.Path}}
		apps[0].Err, apps[0].Findings = nil, append(apps[0].Findings, undecided)
	}
	return apps
}
