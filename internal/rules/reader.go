package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

type reader struct {
	Loader
	files          *workspace.Files
	skipped, notes []string
}

func (r *reader) path(path string) ([]*manifest.Object, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return r.file(path)
	}
	repository, confined := workspace.WorkTree(path)
	all, built := r.build(path)
	// The separator makes the walk follow a root that is a link.
	root := path + string(filepath.Separator)
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("read %s %q: %w", r.What, path, err)
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && isManifest(file) && confined && workspace.LeadsOut(repository, path, file):
			return fmt.Errorf("read %s %q: %w", r.What, file, workspace.ErrOutside)
		case entry.IsDir(), built[resolved(file)]:
			return nil
		case r.transforms(file) && filepath.Dir(file) != filepath.Clean(path):
			r.notes = append(r.notes, fmt.Sprintf("%s is not applied to the rules; give its own directory to --rules for that", file))
			return nil
		case !isManifest(file):
			r.skipped = append(r.skipped, file)
			return nil
		}
		objects, err := r.file(file)
		if errors.Is(err, manifest.ErrNotManifest) || err == nil && len(objects) == 0 {
			r.skipped = append(r.skipped, file)
			return nil
		}
		all = append(all, objects...)
		return err
	})
	return all, err
}

func (r *reader) file(path string) ([]*manifest.Object, error) {
	data, err := r.files.Read(path)
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", r.What, path, err)
	}
	objects, err := manifest.Read(path, data)
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", r.What, path, err)
	}
	return objects, nil
}

func isManifest(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file)))
}
