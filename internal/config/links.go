package config

import (
	"io/fs"
	"path/filepath"
	"strings"

	"podtailor.dev/podtailor/internal/workspace"
)

// linkOut finds a link below path that leads out of a config's directory. In a Git
// work tree it finds none, since every reader keeps to that by itself.
func linkOut(dir, path string) (link string) {
	if _, found := workspace.WorkTree(dir); found {
		return ""
	}
	root := path + string(filepath.Separator)
	// Whoever reads the path reports what is wrong with it.
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && workspace.LeadsOut(dir, dir, file):
			link = file
			return filepath.SkipAll
		}
		return nil
	})
	return link
}
