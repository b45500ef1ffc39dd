package source

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"regexp"

	"podtailor.dev/podtailor/internal/source/tree"
)

var (
	declaringKind  = regexp.MustCompile(`(?m)^kind: *["']?(Application|ApplicationSet|Kustomization|HelmRelease|ResourceSet)["']?\s*$`)
	declaringGroup = regexp.MustCompile(`argoproj\.io/|fluxcd\.(controlplane\.)?io/`)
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
	// The walk ends with this error at the first such template.
	return t.Walk(filepath.Join(dir, "templates"), func(e tree.Entry) error {
		if e.Err == nil && e.Info.Mode().IsRegular() {
			if text, _ := t.Files.Read(e.Path); MentionsApps(text) {
				return fs.SkipAll
			}
		}
		return nil
	}) == fs.SkipAll //nolint:errorlint // Walk hands it back as it is.
}
