package source

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source/tree"
)

var (
	declaringKind  = regexp.MustCompile(`kind"?: *["']?(Application|ApplicationSet|Kustomization|HelmRelease|ResourceSet)["']?[ \t]*([,}#\r\n]|$)`)
	declaringGroup = regexp.MustCompile(`apiVersion"?: *["']?(argoproj\.io|\w+\.toolkit\.fluxcd\.io|fluxcd\.controlplane\.io)/`)
)

// MentionsApps reports whether text that cannot be parsed, such as a template,
// spells out an object that declares apps.
func MentionsApps(text []byte) bool { return declaringGroup.Match(text) && declaringKind.Match(text) }

// IsChartOfApps reports whether the chart in a directory can declare apps.
func IsChartOfApps(t tree.Tree, dir string) bool {
	metadata, _ := t.Read(filepath.Join(dir, "Chart.yaml"))
	if bytes.Contains(metadata, []byte("name: argocd-apps")) {
		return true
	}
	found := errors.New("found")
	return slices.ContainsFunc([]string{"templates", "charts"}, func(below string) bool {
		return errors.Is(t.Walk(filepath.Join(dir, below), func(e tree.Entry) error {
			if e.Err == nil && e.Info.Mode().IsRegular() && strings.Contains(below+"/"+e.Name, "templates/") {
				if text, _ := t.Files.Read(e.Path); MentionsApps(text) {
					return found
				}
			}
			return nil
		}), found)
	})
}
