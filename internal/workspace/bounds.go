package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"podtailor.dev/podtailor/internal/memo"
)

// ErrOutside is the cause given for a path that leaves its repository.
var ErrOutside = errors.New("it lies outside the repository")

// WorkTree returns the root of the Git work tree that holds dir, spelled like dir.
// With none, it returns dir itself.
func WorkTree(dir string) (root string, found bool) {
	for at := filepath.Clean(dir); ; at = filepath.Join(at, "..") {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at, true
		}
		if abs, err := filepath.Abs(at); err != nil || abs == filepath.Dir(abs) {
			return filepath.Clean(dir), false
		}
	}
}

// Real is the absolute path with links resolved, even one that leads to no file
// yet. It is the same for every spelling of one file.
func Real(path string) string {
	const maxLinks = 40
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	links := 0
	var resolve func(string) string
	resolve = func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		if filepath.Dir(path) == path {
			return path
		}
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
		next, err := os.Readlink(path)
		if err != nil || links >= maxLinks {
			return path
		}
		if links++; !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		return resolve(next)
	}
	return resolve(path)
}

// Resolver is Real for many paths. It asks the disk once about each file and
// directory. The zero value is ready, and serves one working directory.
type Resolver struct{ known memo.Map[string, string] }

// Real is like the function.
func (r *Resolver) Real(path string) string {
	resolved, _ := r.known.Get(path, func() (string, error) {
		dir, name := filepath.Split(filepath.Clean(path))
		if name == "" || name == "." || name == ".." {
			return Real(path), nil
		}
		at := filepath.Join(r.Real(dir), name)
		// Windows has other kinds of link, and respells names.
		if info, err := os.Lstat(at); runtime.GOOS == "windows" || err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return Real(at), nil
		}
		return at, nil
	})
	return resolved
}

// Within reports whether path is dir or lies below it. Both must be Real.
func Within(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}

// LeadsOut reports whether a path that was found in dir is a link out of it, and
// out of root, which is the repository around it.
func LeadsOut(root, dir, path string) bool {
	target := Real(path)
	return !Within(Real(dir), target) && !Within(Real(root), target)
}
