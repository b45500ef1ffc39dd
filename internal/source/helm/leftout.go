package helm

import (
	"cmp"
	"slices"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// LeavesOut reports whether a value is for a subchart that a condition or a tag
// has switched off.
func (r *Release) LeavesOut(path fieldpath.Path) bool {
	return leavesOut(r.Source.loaded, r.Chart, path)
}

func leavesOut(whole, rendered *chartv2.Chart, path fieldpath.Path) bool {
	if len(path) == 0 {
		return false
	}
	named := func(chart *chartv2.Chart, name string) *chartv2.Chart {
		if i := slices.IndexFunc(chart.Dependencies(), func(sub *chartv2.Chart) bool { return sub.Name() == name }); i >= 0 {
			return chart.Dependencies()[i]
		}
		return nil
	}
	for _, dependency := range whole.Metadata.Dependencies {
		if dependency != nil && cmp.Or(dependency.Alias, dependency.Name) == path[0].Key {
			original, used := named(whole, dependency.Name), named(rendered, path[0].Key)
			return used == nil || original != nil && leavesOut(original, used, path[1:])
		}
	}
	return false
}
