package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/workspace"
)

// Entry is one file or directory that a walk meets.
type Entry struct {
	Path string
	// Name is the path below the walk's directory, with forward slashes.
	Name string
	// Info describes a link's target. When Err says why that cannot be had, it
	// describes the link.
	Info   fs.FileInfo
	Err    error
	IsLink bool
}

// Walk visits everything below dir in lexical order. The visitor returns
// fs.SkipDir to pass over a directory. A linked directory is entered once.
func (t Tree) Walk(dir string, visit func(Entry) error) error {
	if _, err := t.Stat(dir); err != nil {
		return fmt.Errorf("read %q: %w", t.Name(dir), err)
	}
	w := walk{tree: t, visit: visit, entered: map[string]bool{Real(dir): true}}
	return w.directory(dir, "")
}

type walk struct {
	tree    Tree
	visit   func(Entry) error
	entered map[string]bool
}

func (w walk) directory(dir, prefix string) error {
	w.tree.Files.Note(workspace.Listing, dir)
	listed, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, item := range listed {
		e := Entry{Path: filepath.Join(dir, item.Name()), Name: prefix + item.Name()}
		if e.Info, err = item.Info(); err != nil {
			return err
		}
		if e.IsLink = item.Type()&fs.ModeSymlink != 0; e.IsLink && !w.follow(&e) {
			continue
		}
		err := w.visit(e)
		if err == nil && e.Info.IsDir() {
			err = w.directory(e.Path, e.Name+"/")
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// follow resolves a link, and reports whether it leads anywhere new.
func (w walk) follow(e *Entry) bool {
	info, err := w.tree.Stat(e.Path)
	if err != nil {
		e.Err = fmt.Errorf("read %q: %w", w.tree.Name(e.Path), err)
		return true
	}
	if e.Info = info; !info.IsDir() {
		return true
	}
	target := Real(e.Path)
	if w.entered[target] || Within(target, Real(filepath.Dir(e.Path))) {
		return false
	}
	w.entered[target] = true
	return true
}

// IsManifest reports whether a file's name ends like that of a manifest.
func IsManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}
