package helm

import (
	"fmt"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/common/util"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// Major is the major version of the Helm that deploys a release. The zero value
// says that it is not known: the chart renders as with Helm 4, and the release
// has a warning if Helm 3 would give other pods.
type Major int

// The versions.
const (
	Helm3 Major = 3
	Helm4 Major = 4
)

// Version is the release whose code podtailor holds. How nulls merge differs
// even between patch releases: Argo CD up to 3.4 and Flux 2.7 ship Helm 3.19.2 to
// 3.19.4, which merge as 3.19.0 does, and 3.19.5 does not.
func (m Major) Version() string {
	if m == Helm3 {
		return "v3.19.0"
	}
	return "v4.2.4"
}

// Set implements pflag.Value.
func (m *Major) Set(text string) error {
	if text != "3" && text != "4" {
		return fmt.Errorf("%q is not a major version of Helm: use 3 or 4", text)
	}
	*m = Major(text[0] - '0')
	return nil
}

// Type implements pflag.Value.
func (*Major) Type() string { return "3|4" }

func (m Major) String() string { return strconv.Itoa(int(m)) }

// coalesce lays values over the defaults of a chart and its subcharts. The
// caller owns the result.
func (m Major) coalesce(chart *chartv2.Chart, values map[string]any) (map[string]any, error) {
	if m == Helm3 {
		return coalesceAsHelm3(chart, values)
	}
	return util.CoalesceValues(chart, values)
}

// withDependencies returns a copy of a loaded chart with the subcharts that the
// values switch on, out of its own and the fetched ones.
func (m Major) withDependencies(loaded *chartv2.Chart, fetched []*chartv2.Chart, values map[string]any) (*chartv2.Chart, error) {
	chart := clone(loaded, nil)
	for _, sub := range fetched {
		chart.AddDependency(clone(sub, nil))
	}
	var err error
	if m == Helm3 {
		chart, err = withDependenciesAsHelm3(chart, values)
	} else {
		err = chartutil.ProcessDependencies(chart, values)
	}
	if err != nil {
		return nil, fmt.Errorf("chart dependencies processing failed: %w", err)
	}
	return chart, nil
}
