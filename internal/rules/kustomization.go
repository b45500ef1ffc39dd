package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/workspace"
)

// build gives the objects of a directory's own kustomization and the files
// behind them, when it does more than list those files.
func (r *reader) build(dir string) (objects []*manifest.Object, built map[string]bool) {
	built = map[string]bool{}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := filepath.Join(dir, name)
		if !r.transforms(file) {
			continue
		}
		objects, read, err := r.Build(file)
		if err != nil {
			r.notes = append(r.notes, fmt.Sprintf("%s is not applied to the rules: %v", file, err))
			return nil, built
		}
		for _, path := range append(read, file) {
			built[workspace.Real(path)] = true
		}
		return objects, built
	}
	return nil, built
}

// transforms reports whether a file is a kustomization whose objects differ from
// the files below it.
func (r *reader) transforms(file string) bool {
	if r.Build == nil || !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file)) {
		return false
	}
	data, err := r.files.Read(file)
	var fields map[string]any
	if err != nil || manifest.CheckAliases(data) != nil || yaml.Unmarshal(data, &fields) != nil {
		return false // reading it as a file of rules reports that
	}
	resources, _ := fields["resources"].([]any)
	for _, key := range []string{"apiVersion", "kind", "metadata", "resources", "spec"} { // spec is of Flux's kind
		delete(fields, key)
	}
	return len(fields) > 0 || slices.ContainsFunc(resources, func(resource any) bool {
		path, _ := resource.(string)
		return !filepath.IsLocal(path) || strings.Contains(path, "://")
	})
}
