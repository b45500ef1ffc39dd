package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/workspace"
)

// linkOut finds a link that would be read below the path in one of a config's fields,
// and that leads out of its directory. A scan, and any reader in a Git work tree,
// keeps to its repository by itself.
func linkOut(dir, path, field string) (link string) {
	_, err := os.Stat(filepath.Join(path, "Chart.yaml"))
	isChart := err == nil
	if _, found := workspace.WorkTree(dir); found || !isChart && (field == "inputs" || field == "apps") {
		return ""
	}
	isRead := func(file string) bool {
		return isChart || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file)))
	}
	root := path + string(filepath.Separator)
	// Whoever reads the path reports what is wrong with it.
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && isRead(file) && workspace.LeadsOut(dir, dir, file):
			link = file
			return filepath.SkipAll
		}
		return nil
	})
	return link
}
