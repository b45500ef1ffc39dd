package discover

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// rootMark stands for the repository in a stored path.
const rootMark = "\x00"

func (o Options) paths() []string {
	paths := slices.Clone(o.Inputs)
	for _, installed := range o.Installed {
		paths = append(paths, installed.Path)
	}
	return append(paths, ".")
}

// root is the real path of the repository around the first input.
func (o Options) root() string { return tree.Real(tree.Around(nil, o.paths()[0]).Root) }

// HiddenRoot is the real path of the repository, if the inputs do not tell it. A copy
// of the repository then has the same keys in the cache, so no entry may hold that path.
func (o Options) HiddenRoot() string {
	if filepath.IsAbs(o.paths()[0]) {
		return ""
	}
	return o.root()
}

func (k *keeper) portable(path string) string {
	if tree.Within(k.root, path) {
		return rootMark + path[len(k.root):]
	}
	return path
}

func (k *keeper) local(path string) string {
	if below, ok := strings.CutPrefix(path, rootMark); ok {
		return k.root + below
	}
	return path
}

// stateOf is a digest of one input as it is now, or empty if that cannot be told.
func (k *keeper) stateOf(aspect workspace.Aspect, path string) string {
	key := cache.NewKey("state").Add(strconv.Itoa(int(aspect)), k.portable(path))
	switch aspect {
	case workspace.Content:
		// A pipe cannot be read twice, and reading one may never end.
		if info, err := os.Stat(path); path == workspace.Stdin || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return ""
		}
		data, err := k.files.Read(path)
		key.Add(fmt.Sprint(err)).AddBytes(data)
	case workspace.Presence:
		info, err := os.Stat(path)
		if key.Add(k.portable(k.files.Real(path)), fmt.Sprint(errors.Unwrap(err))); err == nil {
			key.Add(info.Mode().Type().String())
		}
	case workspace.Listing:
		entries, err := os.ReadDir(path)
		key.Add(fmt.Sprint(errors.Unwrap(err)))
		for _, entry := range entries {
			// That is a file in a copy of the repository.
			if entry.Name() != ".git" {
				key.Add(entry.Name(), entry.Type().String())
			}
		}
	case workspace.GitRefs:
		key.Add(source.GitRefs(path))
	case workspace.Server:
		return k.downloads()
	default:
		return ""
	}
	return key.Sum()
}
