package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
	"podtailor.dev/podtailor/internal/yamledit"
)

// DefaultsWriter edits the values.yaml of a chart itself. There, a default goes with
// its line, unless a subchart has it too.
func DefaultsWriter(release *helm.Release) Writer {
	return func(edits []yamledit.Edit) ([]Write, error) {
		if isVendored(release) {
			return nil, fmt.Errorf("%s is a copy of someone else's chart, whose next update would undo an edit", release.Source.Dir)
		}
		edits = slices.Clone(edits)
		for i, edit := range edits {
			edits[i].Delete = edit.Value == nil && !slices.ContainsFunc(release.Chart.Dependencies(), func(sub *chartv2.Chart) bool {
				_, found := edit.Path[1:].Get(sub.Values)
				return found && sub.Name() == edit.Path[0].Key
			})
		}
		return FileWriter(release.Source.Path("values.yaml"))(edits)
	}
}

// IsOwnChart reports whether a release's chart is one that its repository develops,
// rather than one that is fetched, packed, a stand-in or a copy of someone else's.
func IsOwnChart(release *helm.Release) bool {
	home, about := release.Source.Tree(), release.Chart.Metadata
	if release.Source.Dir == "" || home.Root == "" || home.Remote != "" || isVendored(release) {
		return false
	}
	// A chart that says where it lives must name this repository.
	sites := slices.DeleteFunc(append(slices.Clone(about.Sources), about.Home), func(site string) bool { return site == "" })
	return len(sites) == 0 || slices.ContainsFunc(remotesOf(home.Root), func(remote string) bool {
		return slices.ContainsFunc(sites, func(site string) bool { return strings.HasPrefix(normalURL(site)+"/", normalURL(remote)+"/") })
	})
}

var vendorDirs = strings.Fields("vendor vendored _vendor third_party third-party thirdparty upstream external")

// isVendored goes by where in its repository a chart lies.
func isVendored(release *helm.Release) bool {
	dir, home, about := release.Source.Dir, release.Source.Tree(), release.Chart.Metadata
	if home.Root == "" {
		return false
	}
	below, _ := filepath.Rel(tree.Real(home.Root), tree.Real(dir)) // the tree holds it
	for name := range strings.SplitSeq(strings.ToLower(filepath.ToSlash(below)), "/") {
		// Kustomize unpacks a chart below NAME-VERSION.
		if slices.Contains(vendorDirs, name) || name == strings.ToLower(about.Name+"-"+about.Version) {
			return true
		}
	}
	// A submodule is another repository, and a subchart is its parent's dependency.
	root, found := workspace.WorkTree(dir)
	return found && !home.Guessed && tree.Real(root) != tree.Real(home.Root) || helm.IsChart(home, filepath.Join(dir, "..", ".."))
}
