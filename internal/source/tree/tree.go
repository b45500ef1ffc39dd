// Package tree keeps what a repository's files name inside that repository. Links
// are followed, and count as the place that they lead to.
package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

// ErrOutside is the cause given for a path that leaves its repository.
var ErrOutside = workspace.ErrOutside

// Tree is the files below one directory.
type Tree struct {
	Files *workspace.Files
	// Root is spelled like the paths that users see. When it is empty nothing
	// is confined, as suits what the command line names.
	Root string
	// Remote is the URL of a repository that was fetched, and is not the user's
	// to edit.
	Remote string
	// Guessed says that no Git work tree marks the repository's root, which may
	// so lie higher.
	Guessed bool
}

// Around returns the Git work tree that holds dir, or else dir itself.
func Around(files *workspace.Files, dir string) Tree {
	root, found := workspace.WorkTree(dir)
	return Tree{Files: files, Root: root, Guessed: !found}
}

// Name is how users are shown a path: as it is, or as URL//PATH in a repository
// that was fetched.
func (t Tree) Name(path string) string {
	if t.Remote == "" {
		return path
	}
	if below, err := filepath.Rel(t.Root, path); err == nil {
		path = below
	}
	return t.Remote + "//" + filepath.ToSlash(path)
}

// Check refuses a path that leaves the tree, whether or not it exists.
func (t Tree) Check(path string) error {
	t.Files.Note(workspace.Presence, path)
	resolve := Real
	if t.Files != nil && path != workspace.Stdin {
		resolve = t.Files.Real // It asks the disk only once.
	}
	if t.Root != "" && !Within(resolve(t.Root), resolve(path)) {
		return ErrOutside
	}
	return nil
}

// Stat describes what is at path.
func (t Tree) Stat(path string) (fs.FileInfo, error) {
	if err := t.Check(path); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return info, err
}

// Has reports whether the tree holds something at path.
func (t Tree) Has(path string) bool {
	_, err := t.Stat(path)
	return err == nil
}

// Read returns a file's content, trial edits included. Its error names the file.
func (t Tree) Read(path string) ([]byte, error) {
	data, err := t.read(path)
	if err != nil {
		return nil, fmt.Errorf("read %q: %w", t.Name(path), err)
	}
	return data, nil
}

// Objects reads the manifests in one file. Its error names the file.
func (t Tree) Objects(path string) ([]*manifest.Object, error) {
	data, err := t.Read(path)
	if err != nil {
		return nil, err
	}
	objects, err := manifest.Read(t.Name(path), data)
	if err != nil {
		return nil, fmt.Errorf("read %q: %w", t.Name(path), err)
	}
	return objects, nil
}

func (t Tree) read(path string) ([]byte, error) {
	if t.Root == "" {
		return t.Files.Read(path)
	}
	info, err := t.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.Files.Edited(path):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case path == workspace.Stdin:
		path = "./" + path
	}
	return t.Files.Read(path)
}

// Real is the absolute path with links resolved. It is the same for every
// spelling of one file.
func Real(path string) string { return workspace.Real(path) }

// Within reports whether path is dir or lies below it. Both must be Real.
func Within(dir, path string) bool { return workspace.Within(dir, path) }
