package helm

import (
	"bytes"
	"fmt"
	"text/template"

	chart3 "helm.sh/helm/v3/pkg/chart"
	chartutil3 "helm.sh/helm/v3/pkg/chartutil"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"
)

// Helm 3 differs from Helm 4 in how it reads and merges values, and its own code
// does that here. Both load charts and run templates alike.

func coalesceAsHelm3(chart *chartv2.Chart, values map[string]any) (map[string]any, error) {
	return chartutil3.CoalesceValues(originals{}.toHelm3(chart), values)
}

// withDependenciesAsHelm3 may change chart.
func withDependenciesAsHelm3(chart *chartv2.Chart, values map[string]any) (*chartv2.Chart, error) {
	eachChart(chart, func(c *chartv2.Chart) {
		data, _ := rawFile(c, "values.yaml")
		if first, ok := firstOfSeveralDocuments(data); ok && len(c.Values) > 0 {
			c.Values = first
		}
	})
	known := originals{}
	converted := known.toHelm3(chart)
	if err := chartutil3.ProcessDependenciesWithMerge(converted, values); err != nil {
		return nil, err
	}
	return known.fromHelm3(converted), nil
}

// firstOfSeveralDocuments is all that Helm 3 reads of a values file. It is not ok
// for a file that plainly has only one.
func firstOfSeveralDocuments(text []byte) (values map[string]any, ok bool) {
	if !bytes.Contains(text, []byte("\n---")) {
		return nil, false
	}
	values = map[string]any{}
	err := yaml.Unmarshal(text, &values)
	return values, err == nil
}

// originals finds a chart again after Helm 3 has copied it for an alias. The
// copy shares its Lock, so each chart gets an empty one of its own.
type originals map[*chart3.Lock]*chartv2.Chart

// toHelm3 converts only what bears on values.
func (o originals) toHelm3(chart *chartv2.Chart) *chart3.Chart {
	out := &chart3.Chart{Metadata: &chart3.Metadata{Name: chart.Name(), Version: chart.Metadata.Version}, Values: chart.Values, Lock: &chart3.Lock{}}
	o[out.Lock] = chart
	for _, d := range chart.Metadata.Dependencies {
		out.Metadata.Dependencies = append(out.Metadata.Dependencies, new(chart3.Dependency(*d)))
	}
	for _, sub := range chart.Dependencies() {
		out.AddDependency(o.toHelm3(sub))
	}
	return out
}

func (o originals) fromHelm3(chart *chart3.Chart) *chartv2.Chart {
	out := withoutSubcharts(o[chart.Lock])
	out.Metadata.Name, out.Metadata.Dependencies, out.Values = chart.Name(), nil, chart.Values
	for _, d := range chart.Metadata.Dependencies {
		out.Metadata.Dependencies = append(out.Metadata.Dependencies, new(chartv2.Dependency(*d)))
	}
	for _, sub := range chart.Dependencies() {
		out.AddDependency(o.fromHelm3(sub))
	}
	return out
}

// withholdHelm4Functions makes the functions that Helm 3 lacks fail.
func withholdHelm4Functions(functions template.FuncMap) {
	for _, name := range []string{"mustToYaml", "mustToToml"} {
		functions[name] = func(any) (string, error) { return "", fmt.Errorf("function %q not defined in Helm 3", name) }
	}
}

func eachChart(chart *chartv2.Chart, visit func(*chartv2.Chart)) {
	visit(chart)
	for _, sub := range chart.Dependencies() {
		eachChart(sub, visit)
	}
}
