package argocd

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	jsonpatch "github.com/evanphx/json-patch/v5"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// override applies the files in a source's directory that change the source.
func (s *appSource) override(application string, app *source.App) error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + application + ".yaml"} {
		path := filepath.Join(s.dir, name)
		if !s.tree.Has(path) {
			continue
		}
		app.Reads = append(app.Reads, path)
		data, err := s.tree.Read(path)
		if err != nil {
			return err
		}
		if s.content, err = mergePatch(s.content, data, "chart", "path", "repoURL", "targetRevision"); err == nil {
			err = s.decode()
		}
		if err != nil {
			return fmt.Errorf("read %q: %w", s.tree.Name(path), err)
		}
	}
	return nil
}

// mergePatch applies a JSON merge patch in YAML, but for its fixed fields.
func mergePatch(content map[string]any, text []byte, fixed ...string) (map[string]any, error) {
	patch, err := helm.ParseValues(text)
	if err != nil {
		return nil, err
	}
	for _, field := range fixed {
		delete(patch, field)
	}
	before, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	change, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	after, err := jsonpatch.MergePatch(before, change)
	if err != nil {
		return nil, err
	}
	var patched map[string]any
	err = kjson.Unmarshal(after, &patched)
	return patched, err
}
