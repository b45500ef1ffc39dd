package argocd

import (
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/source"
)

// normalize drops the sections that say nothing, as Argo CD does before it
// renders. Its web form writes `directory: {recurse: false}` even for a chart.
func (s *appSource) normalize() {
	kept := map[string]any{}
	for key, value := range s.content {
		if key == "plugin" || !isZero(value) {
			kept[key] = value
		}
	}
	s.content = kept
}

func isZero(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			// Whatever these hold is the user's.
			if fields, _ := child.(map[string]any); !isZero(child) || (len(fields) > 0 && key != "jsonnet") {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false
}

// checkKind refuses a source that is of two kinds at once.
func (s *appSource) checkKind() error {
	var kinds []string
	for _, kind := range []string{"kustomize", "helm", "directory", "plugin"} {
		if s.content[kind] != nil {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) > 1 {
		return source.At(s.at, fmt.Errorf("its source has %s, of which Argo CD takes only one", strings.Join(kinds, " and ")))
	}
	return nil
}
