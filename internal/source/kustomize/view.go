package kustomize

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

// view is the file system of one build. Its keys are real paths.
type view struct {
	// Kustomize only resolves paths and reads files; both are overridden.
	filesys.FileSystem
	*Builder
	request Request
	top     *source.App

	// trees are all that may be read.
	trees []tree.Tree
	// made are files that replace those on disk, or exist only here.
	made map[string][]byte
	// sources are the objects of each file, and origins what the marks stand for.
	sources      map[string][]*manifest.Object
	origins      []origin
	patches      []patchFile
	charts       []*source.App
	prepared     map[string]bool
	customSchema bool
	// failures are those of the entries that are left out.
	failures []error
	secrets  []string

	// unforeseen says that Kustomize asked for a path that nothing has named.
	unforeseen atomic.Bool

	mu    sync.Mutex
	reads map[string]bool
}

func newView(b *Builder, r Request, top *source.App) *view {
	return &view{
		FileSystem: filesys.MakeFsInMemory(), Builder: b, request: r, top: top, trees: []tree.Tree{r.Tree},
		made: map[string][]byte{}, sources: map[string][]*manifest.Object{}, prepared: map[string]bool{}, reads: map[string]bool{},
	}
}

func (v *view) real(path string) string { return v.request.Tree.Files.Real(path) }

func (v *view) note(path string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reads[path] = true
}

func (v *view) allReads() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Sorted(maps.Keys(v.reads))
}

func (v *view) holder(path string) (tree.Tree, error) {
	for _, t := range v.trees {
		if t.Check(path) == nil {
			return t, nil
		}
	}
	return tree.Tree{}, tree.ErrOutside
}

// ReadFile implements filesys.FileSystem.
func (v *view) ReadFile(path string) ([]byte, error) {
	v.look(path)
	if data, ok := v.made[path]; ok {
		return data, nil
	}
	t, err := v.holder(path)
	if err != nil {
		return nil, err
	}
	data, err := t.Read(path)
	if err != nil {
		return nil, err
	}
	if IsFile(path) && filepath.Base(path) == filepath.Base(File(t, filepath.Dir(path))) {
		// It could name remote bases, which Kustomize would fetch itself.
		return nil, errors.New("this kustomization is reached only through a plugin's configuration")
	}
	v.note(path)
	return data, nil
}

// CleanedAbs implements filesys.FileSystem.
func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	v.look(path)
	if _, err := v.holder(path); err != nil {
		return "", "", err
	}
	return filesys.MakeFsOnDisk().CleanedAbs(path)
}
