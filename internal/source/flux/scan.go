package flux

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"

	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
)

// scan lists what Flux builds from a directory that has no kustomization: its
// YAML files, and whole those subdirectories that have one.
func (a artifact) scan(app *source.App) ([]string, error) {
	var resources []string
	lacks := a.lacks(app)
	err := a.tree.Walk(a.path, func(e tree.Entry) error {
		switch extension := filepath.Ext(e.Name); {
		case e.Info.Name() == ".git":
			return fs.SkipDir
		case e.Info.IsDir():
			if file := kustomize.File(a.tree, e.Path); file != "" && !lacks(file) {
				resources = append(resources, "./"+e.Name)
				return fs.SkipDir
			}
		case (extension == ".yaml" || extension == ".yml") && !lacks(e.Path):
			resources = append(resources, "./"+e.Name)
		}
		return nil
	})
	return resources, err
}

// lacks tells the files that the source leaves out of the artifact, by the
// .sourceignore in each directory above them and then by its own rules, and those
// that a generator does not copy.
func (a artifact) lacks(app *source.App) func(file string) bool {
	var texts memo.Map[string, []byte]
	own := sourceignore.ReadPatterns(strings.NewReader(a.ignore), nil)
	return func(file string) bool {
		below, err := filepath.Rel(a.tree.Root, file)
		if left, excluded := a.copied.leaveOut(filepath.ToSlash(below)); left {
			if excluded {
				app.Omits = append(app.Omits, file)
			}
			return true
		}
		steps, patterns := strings.Split(filepath.ToSlash(below), "/"), own
		for depth := range slices.Backward(steps) {
			path := filepath.Join(a.tree.Root, filepath.Join(steps[:depth]...), sourceignore.IgnoreFile)
			text, _ := texts.Get(path, func() ([]byte, error) { return a.tree.Read(path) })
			patterns = append(sourceignore.ReadPatterns(strings.NewReader(string(text)), steps[:depth]), patterns...)
		}
		return err == nil && sourceignore.NewDefaultMatcher(patterns, nil).Match(steps, false)
	}
}
