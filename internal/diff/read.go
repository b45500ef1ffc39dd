package diff

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

var kubectlFolder = regexp.MustCompile(`^(LIVE|MERGED)-\d+$`)

// FromKubectl reports whether path is named like one of the two directories
// that kubectl diff hands to its differ.
func FromKubectl(path string) bool {
	return kubectlFolder.MatchString(filepath.Base(filepath.Clean(path)))
}

// objectFile matches the names that kubectl gives its files, which have no
// extension: apps.v1.Deployment.shop.web.
var objectFile = regexp.MustCompile(`(^|\.)v\d\w*\.[A-Z]\w*\.`)

// Read returns the objects in a file, in standard input or below a directory,
// where hidden folders and files that hold no object are passed over.
func Read(files *workspace.Files, path string) ([]*manifest.Object, error) {
	t := tree.Tree{Files: files}
	if info, err := os.Stat(path); path == workspace.Stdin || err != nil || !info.IsDir() {
		return t.Objects(path)
	}
	var all []*manifest.Object
	err := t.Walk(path, func(e tree.Entry) error {
		name := filepath.Base(e.Path)
		switch {
		case e.Info.IsDir() && strings.HasPrefix(name, "."):
			return fs.SkipDir
		case e.Info.IsDir() || !tree.IsManifest(name) && !objectFile.MatchString(name) && !FromKubectl(path):
			return nil
		}
		objects, err := t.Objects(e.Path)
		if all = append(all, objects...); errors.Is(err, manifest.ErrNotManifest) {
			return nil
		}
		return err
	})
	return all, err
}
