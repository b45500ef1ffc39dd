package helm

import (
	"bytes"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
)

// UpgradeTemplate names a template of pods that tells an upgrade from an install,
// or is empty. Templates of Secrets often do too, and make no pod.
func (r *Release) UpgradeTemplate() string {
	for charts := []*chartv2.Chart{r.Chart}; len(charts) > 0; charts = append(charts[1:], charts[0].Dependencies()...) {
		for _, t := range charts[0].Templates {
			has := func(text string) bool { return bytes.Contains(t.Data, []byte(text)) }
			if (has(".Release.IsUpgrade") || has(".Release.IsInstall")) && has("containers:") {
				return r.Source.pathOf(charts[0].ChartFullPath() + "/" + t.Name)
			}
		}
	}
	return ""
}
