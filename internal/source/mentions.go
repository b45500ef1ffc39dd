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

// DeclaringGroups maps each kind that declares apps to its API group.
var DeclaringGroups = map[string]string{
	"Application":    "argoproj.io",
	"ApplicationSet": "argoproj.io",
	"HelmRelease":    "helm.toolkit.fluxcd.io",
	"Kustomization":  "kustomize.toolkit.fluxcd.io",
	"ResourceSet":    "fluxcd.controlplane.io",
}

var (
	kindInText  = regexp.MustCompile(`kind"?: *["']?(\w+)["']?[ \t]*([,}#\r\n]|$)`)
	groupInText = regexp.MustCompile(`apiVersion"?: *["']?([\w.]+)/`)
)

// MentionsApps reports whether text that cannot be parsed, such as a template,
// spells out an object that declares apps.
func MentionsApps(text []byte) bool {
	groups := map[string]bool{}
	for _, match := range groupInText.FindAllSubmatch(text, -1) {
		groups[string(match[1])] = true
	}
	return slices.ContainsFunc(kindInText.FindAllSubmatch(text, -1), func(match [][]byte) bool { return groups[DeclaringGroups[string(match[1])]] })
}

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
