package kustomize

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
)

// prepare puts into the view a kustomization that names only local files, and
// does the same for its bases. The namespace is the one that its charts inherit.
func (v *view) prepare(ctx context.Context, t tree.Tree, dir, namespace string, extra *types.Kustomization) error {
	at := v.real(dir)
	if finished, begun := v.prepared[at]; finished {
		return nil
	} else if begun {
		return fmt.Errorf("%q is a base of itself, in a cycle", t.Name(dir))
	}
	v.prepared[at] = false
	defer func() { v.prepared[at] = true }()
	file := File(t, dir)
	k := &types.Kustomization{}
	switch {
	case file != "":
		// Kustomize reads them all, and refuses a directory with two.
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			if path := filepath.Join(dir, name); t.Has(path) {
				v.note(v.real(path))
			}
		}
		var err error
		if k, err = read(t, file); err != nil {
			return err
		}
		if err := k.CheckEmpty(); err != nil && (extra == nil || !v.request.ByFlux) {
			return fmt.Errorf("read %q: %w", t.Name(file), err)
		}
	case extra == nil || !v.request.ByFlux:
		return fmt.Errorf("%q holds no kustomization.yaml", t.Name(dir))
	default:
		file, k.Resources = filepath.Join(dir, konfig.DefaultKustomizationFileName()), slices.Clone(extra.Resources)
	}
	if extra != nil {
		layOver(k, extra)
	}
	v.noteSecrets(k)
	v.customSchema = v.customSchema || len(k.OpenAPI) > 0
	namespace = cmp.Or(k.Namespace, namespace)
	if err := v.localizeAll(ctx, t, dir, k, namespace); err != nil {
		return err
	}
	if err := v.checkPlugins(ctx, at, k); err != nil {
		return err
	}
	if err := checkPatches(slices.Concat(k.Patches, k.PatchesJson6902)); err != nil { //nolint:staticcheck // Users' files have it.
		return err
	}
	v.notePatches(at, k)
	if err := v.inflate(ctx, t, file, k, namespace); err != nil {
		return err
	}
	v.markGenerated(t.Name(file), k)
	data, err := json.Marshal(k)
	v.made[filepath.Join(at, filepath.Base(file))] = data
	return err
}

// localizeAll makes a kustomization name only local files. A resource that cannot
// be had is left out, so that the others are still judged.
func (v *view) localizeAll(ctx context.Context, t tree.Tree, dir string, k *types.Kustomization, namespace string) error {
	var failures []error
	eachPath(k, func(r role, entry string) string {
		target, err := v.localize(ctx, t, dir, r, entry, namespace)
		if err == nil {
			target, err = filepath.Rel(v.real(dir), target)
		}
		if err != nil {
			failures = append(failures, err)
			return ""
		}
		// With this prefix Kustomize cannot take the path for a repository's URL.
		return "./" + filepath.ToSlash(target)
	})
	listed := len(k.Resources)
	k.Resources = slices.DeleteFunc(k.Resources, func(entry string) bool { return entry == "" })
	if v.failures = append(v.failures, failures...); len(failures) > listed-len(k.Resources) || len(k.Resources) == 0 {
		return cmp.Or(failures...)
	}
	return nil
}

// failure is the first that the user can mend, else the first of any kind.
func (v *view) failure() error {
	for _, err := range v.failures {
		if !errors.Is(err, source.ErrUndecided) && source.Unreachable(err) == "" {
			return err
		}
	}
	return cmp.Or(v.failures...)
}

// localize returns the real path that stands for one entry of a kustomization.
func (v *view) localize(ctx context.Context, t tree.Tree, dir string, r role, entry, namespace string) (string, error) {
	path := entry
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, entry)
	}
	if base, ok := parseRemote(entry); ok && !t.Has(path) {
		if base.isFile || (fetch.IsURL(entry) && (r == asPatch || r == asData)) {
			return v.download(dir, r, entry)
		}
		var err error
		if t, err = v.env.Fetch(ctx, t.Files, source.Repository{URL: base.url, Revision: base.revision}); err != nil {
			return "", err
		}
		v.trees, path = append(v.trees, t), filepath.Join(t.Root, base.path)
	} else if wider, ok := widen(t, path); ok {
		t, v.trees = wider, append(v.trees, wider)
	}
	info, err := t.Stat(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("read %q: %w", t.Name(path), err)
	case info.IsDir():
		return v.real(path), v.prepare(ctx, t, path, namespace, nil)
	}
	target := v.real(path)
	if v.note(target); v.top.BeyondOverlay == "" && !tree.Within(v.real(dir), target) {
		v.top.BeyondOverlay = t.Name(path)
	}
	if _, done := v.made[target]; r == asData || (done && r != asResources) {
		return target, nil
	}
	data, err := t.Read(path)
	if err != nil {
		return "", err
	}
	if data, err = manifest.Text(data); err != nil {
		return "", fmt.Errorf("read %q: %w", t.Name(path), err)
	}
	if v.made[target] = data; r == asPlugin {
		return target, nil
	}
	v.sources[target], err = v.env.Objects(t, path)
	switch {
	case r == asPatch && manifest.Check(data) == nil:
		return target, nil
	case err != nil:
		return "", err
	}
	if v.made[target], err = v.markFile(t.Name(path), data, v.sources[target]); err != nil {
		return "", fmt.Errorf("read %q: %w", t.Name(path), err)
	}
	return target, nil
}

// widen lets an overlay outside any Git work tree reach its bases and charts,
// which lie above the directory that the user named. The working directory then
// stands for the repository, unless the overlay is named from somewhere else.
func widen(t tree.Tree, path string) (tree.Tree, bool) {
	if !t.Guessed || !errors.Is(t.Check(path), tree.ErrOutside) {
		return t, false
	}
	base := tree.Tree{Files: t.Files, Root: path, Guessed: true}
	here := tree.Real(".")
	fromElsewhere := !tree.Within(here, tree.Real(t.Root)) && File(t, t.Root) != ""
	return base, (File(base, path) != "" || helm.IsChart(base, path)) && (tree.Within(here, tree.Real(path)) || fromElsewhere)
}

func (v *view) download(dir string, r role, location string) (string, error) {
	data, err := v.env.Download(v.request.Tree.Files, location)
	if err != nil {
		return "", err
	}
	var objects []*manifest.Object
	if name := fetch.Redact(location); r == asResources {
		if objects, err = manifest.Read(name, data); err == nil {
			data, err = v.markFile(name, data, objects)
		}
		if err != nil {
			return "", fmt.Errorf("read %q: %w", name, err)
		}
	}
	return v.add(dir, data, objects), nil
}

// add makes a file that exists only in the view, and returns its path.
func (v *view) add(dir string, data []byte, objects []*manifest.Object) string {
	path := filepath.Join(v.real(dir), fmt.Sprintf(".podtailor-%d.yaml", len(v.made)))
	v.made[path], v.sources[path] = data, objects
	return path
}
