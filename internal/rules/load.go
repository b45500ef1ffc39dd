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

// Serving reports whether objects that hold no rule are of use all the same.
type Serving func(objects *Set) bool

// Load reads rules from files and directories. Objects that name no namespace
// are in the given one. A path that holds no rule is an error, since a check
// against nothing would pass.
func Load(files *workspace.Files, paths []string, namespace string, serving ...Serving) (*Set, error) {
	return LoadAs("rules", files, paths, namespace, serving...)
}

// LoadAs is Load for files that errors should call something other than rules.
func LoadAs(what string, files *workspace.Files, paths []string, namespace string, serving ...Serving) (*Set, error) {
	r := reader{what: what, files: files}
	byPath := make([][]*manifest.Object, len(paths))
	for i, path := range paths {
		var err error
		if byPath[i], err = r.path(path); err != nil {
			return nil, err
		}
	}
	objects := slices.Concat(byPath...)
	set, err := Of(New(objects...).Place(objects, namespace))
	if err != nil {
		return nil, err
	}
	set.Skipped = r.skipped
	for i, path := range paths {
		if !slices.ContainsFunc(byPath[i], set.bearsOnPods) && !slices.ContainsFunc(serving, func(serves Serving) bool { return serves(New(byPath[i]...)) }) {
			return nil, fmt.Errorf("read %s %q: it holds no rule, such as a Namespace, ResourceQuota, LimitRange, Node, policy or profile", what, path)
		}
	}
	return set, nil
}

// bearsOnPods reports whether an object is a rule or serves one.
func (s *Set) bearsOnPods(o *manifest.Object) bool {
	kind := o.GroupVersionKind().GroupKind()
	return IsRule(kind) || s.isParameter(kind) ||
		slices.Contains([]string{"ConfigMap", "Secret", "ServiceAccount", "CustomResourceDefinition.apiextensions.k8s.io"}, kind.String())
}

type reader struct {
	what    string
	files   *workspace.Files
	skipped []string
}

func (r *reader) path(path string) ([]*manifest.Object, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return r.file(path)
	}
	var all []*manifest.Object
	// The separator makes the walk follow a root that is a link.
	root := path + string(filepath.Separator)
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("read %s %q: %w", r.what, path, err)
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case entry.IsDir():
			return nil
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file))):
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
		return nil, fmt.Errorf("read %s %q: %w", r.what, path, err)
	}
	objects, err := manifest.Read(path, data)
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", r.what, path, err)
	}
	return objects, nil
}
