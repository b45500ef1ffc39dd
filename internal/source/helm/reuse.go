package helm

import (
	"slices"

	"helm.sh/helm/v4/pkg/chart/common/util"

	"podtailor.dev/podtailor/internal/result"
)

// Reuse puts an installed release's values below all others, as Helm's
// --reset-then-reuse-values does. A null takes one of them away, and is then gone
// itself, so that the chart's default shows again.
func (v *Values) Reuse(installed map[string]any) {
	if v.forHelm3 != nil {
		v.forHelm3.Reuse(installed)
	}
	v.merged = util.CoalesceTables(copyValues(v.merged), copyValues(installed))
	v.layers = slices.Insert(v.layers, 0, layer{ValueSource: At("", result.InCluster), values: installed})
}

// copyValues copies the maps, which Helm's merging changes in place.
func copyValues(values map[string]any) map[string]any {
	out := make(map[string]any, len(values))
	for key, value := range values {
		if inner, ok := value.(map[string]any); ok {
			value = copyValues(inner)
		}
		out[key] = value
	}
	return out
}
