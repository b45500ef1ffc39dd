package helm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/cache"
)

// output is what a chart's schemas and templates make of its values. It is kept
// between runs.
type output struct {
	Files map[string]string
	// Lookups are the kinds that got no answer.
	Lookups, Assumptions []string

	// readsClock says that another run may give another output.
	readsClock bool
}

// outputKey holds all that schemas and templates can see: the assembled chart, the
// settings, and the values with every default.
func (c *Chart) outputKey(chart *chartv2.Chart, s Settings, effective map[string]any) *cache.Key {
	key := cache.NewKey("helm").Add(fmt.Sprintf("%#v", s))
	c.addChart(key, chart)
	fingerprint(key, effective)
	return key
}

func (c *Chart) addChart(key *cache.Key, chart *chartv2.Chart) {
	metadata, _ := json.Marshal(chart.Metadata) // It was read from YAML.
	key.AddBytes(metadata)
	key.AddBytes(chart.Schema)
	key.Add(fmt.Sprint(len(chart.Templates), len(chart.Files), len(chart.Dependencies())))
	for _, files := range [][]*common.File{chart.Templates, chart.Files} {
		for _, file := range files {
			sum, _ := c.digests.Get(file, func() ([sha256.Size]byte, error) { return sha256.Sum256(file.Data), nil })
			key.Add(file.Name).AddBytes(sum[:])
		}
	}
	for _, sub := range chart.Dependencies() {
		c.addChart(key, sub)
	}
}
