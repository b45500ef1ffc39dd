package main

import (
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// writeChart does what `helm package` does, less the files' own times.
func (r release) writeChart() error {
	chart, err := loader.LoadDir("charts/podtailor")
	if err != nil {
		return err
	}
	chart.Metadata.Version, chart.Metadata.AppVersion = r.version, r.version
	chart.ModTime, chart.SchemaModTime = epoch, epoch
	for _, file := range slices.Concat(chart.Raw, chart.Templates, chart.Files) {
		file.ModTime = epoch
	}
	_, err = chartutil.Save(chart, out)
	return err
}
