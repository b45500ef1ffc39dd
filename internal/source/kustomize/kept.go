package kustomize

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/source/limit"
	"podtailor.dev/podtailor/internal/workspace"
)

// output is what Kustomize makes of some files. It is kept between runs.
type output struct {
	// Objects are JSON, and Names say which is which.
	Objects [][]byte
	Names   []string
	// Failure has rootMark in place of the repository's root, which may move.
	Failure string
}

const rootMark = "\x00root\x00"

// output runs Kustomize on the view, unless an earlier run has done so on the same
// content.
func (v *view) output(ctx context.Context) (*output, error) {
	store, root, dir := v.env.Client.Results(), v.real(v.request.Tree.Root), v.real(v.request.Dir)
	var key *cache.Key
	out := &output{}
	if store != nil {
		key = v.key(root, dir)
	}
	if !store.Get(key, out) {
		var err error
		if out, err = run(ctx, v, dir, v.customSchema); ctx.Err() != nil || errors.Is(err, limit.ErrExceeded) {
			store.Spoil()
			v.request.Tree.Files.Note(workspace.Unsteady, "")
			return nil, err
		}
		if err != nil {
			out = &output{Failure: strings.ReplaceAll(err.Error(), root, rootMark)}
		}
		if !v.unforeseen.Load() {
			store.Put(key, out)
		}
	}
	if out.Failure != "" {
		return nil, errors.New(strings.ReplaceAll(out.Failure, rootMark, root))
	}
	return out, nil
}

// key holds every file that the view foresees, by its path from the root.
func (v *view) key(root, dir string) *cache.Key {
	relative := func(path string) string { return strings.TrimPrefix(path, root) }
	key := cache.NewKey("kustomize").Add(relative(dir))
	for _, path := range slices.Sorted(maps.Keys(v.made)) {
		key.Add(relative(path)).AddBytes(v.made[path])
	}
	for _, path := range v.allReads() {
		if _, isMade := v.made[path]; !isMade {
			data, err := v.request.Tree.Files.Read(path)
			key.Add(relative(path), fmt.Sprint(err)).AddBytes(data)
		}
	}
	return key
}

// look notes when Kustomize asks for a path that the key does not hold, as a
// plugin's configuration can make it do.
func (v *view) look(path string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, isMade := v.made[path]; !isMade && !v.reads[path] && !v.prepared[path] && (!IsFile(path) || !v.prepared[filepath.Dir(path)]) {
		v.unforeseen.Store(true)
	}
}
