// Package chartlist reads the list of public charts that tests and benchmarks
// run on. Those live outside the repository, and two of our own can stand in.
package chartlist

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Chart is one line of the list: a chart's directory, then any flags it needs.
type Chart struct {
	Name string
	// Args suit both `helm template` and `podtailor check`.
	Args []string
}

// Read returns the charts in the file that PODTAILOR_CHARTS names. Without it a
// test, which must be two directories below the root, gets our own, and a
// benchmark skips.
func Read(t testing.TB) []Chart {
	t.Helper()
	file := os.Getenv("PODTAILOR_CHARTS")
	if _, isTest := t.(*testing.T); isTest && file == "" {
		return []Chart{{"store", []string{"../../test/chartlist/testdata/store"}}, {"podtailor", []string{"../../charts/podtailor"}}}
	}
	if file == "" {
		t.Skip("PODTAILOR_CHARTS is not set")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var charts []Chart
	for line := range strings.Lines(string(data)) {
		if args := strings.Fields(line); len(args) > 0 {
			charts = append(charts, Chart{Name: filepath.Base(args[0]), Args: args})
		}
	}
	if len(charts) == 0 {
		t.Fatalf("%s lists no chart", file)
	}
	return charts
}
