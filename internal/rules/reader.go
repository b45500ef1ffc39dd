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
	objects, built := r.build(path)
	w := walk{reader: r, root: path, seen: built, objects: objects}
	err := w.directory(path)
	return w.objects, err
}

// walk reads one rules directory.
type walk struct {
	*reader
	root string
	// seen holds the directories entered so far, and the files that Kustomize read.
	seen    map[string]bool
	objects []*manifest.Object
}

func (w *walk) directory(dir string) error {
	w.seen[workspace.Real(dir)+separator] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("read %s %q: %w", w.What, w.root, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch target := workspace.Real(path) + separator; {
		case err != nil || !info.IsDir():
			err = w.fileWithin(entry, path)
		// The last is a link to a parent.
		case strings.HasPrefix(entry.Name(), "."), w.seen[target], strings.HasPrefix(workspace.Real(dir)+separator, target):
		case w.leadsOut(entry, path):
			err = fmt.Errorf("read %s %q: %w", w.What, path, workspace.ErrOutside)
		default:
			err = w.directory(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// leadsOut reports whether an entry is a link out of the Git work tree, if the
// rules are in one.
func (w *walk) leadsOut(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	repository, found := workspace.WorkTree(w.root)
	return found && workspace.LeadsOut(repository, w.root, path)
}

const separator = string(filepath.Separator)

func (w *walk) fileWithin(entry fs.DirEntry, file string) error {
	switch {
	case w.seen[workspace.Real(file)]:
		return nil
	case w.transforms(file) && filepath.Dir(file) != filepath.Clean(w.root):
		w.notes = append(w.notes, fmt.Sprintf("%s is not applied to the rules; give its own directory to --rules for that", file))
		return nil
	case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file))):
		w.skipped = append(w.skipped, file)
		return nil
	case w.leadsOut(entry, file):
		return fmt.Errorf("read %s %q: %w", w.What, file, workspace.ErrOutside)
	}
	objects, err := w.file(file)
	if errors.Is(err, manifest.ErrNotManifest) || err == nil && len(objects) == 0 {
		w.skipped = append(w.skipped, file)
		return nil
	}
	w.objects = append(w.objects, objects...)
	return err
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
