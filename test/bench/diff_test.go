package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const diffDeployment = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%d, namespace: shop}
spec:
  replicas: %d
  template:
    spec:
      containers:
      - name: app
        image: example.com/app:1
        args: [--port, "8080"]
        env: [{name: MODE, value: fast}, {name: RATE, value: "0.1"}]
        resources:
          requests: {cpu: %s, memory: 256Mi}
`

// diffArgs writes two sides of n objects. All are respelled and reordered, and
// one in ten really differs.
func diffArgs(b *testing.B, n int) []string {
	b.Helper()
	var before, after strings.Builder
	for i := range n {
		fmt.Fprintf(&before, diffDeployment, i, 1, "0.1")
		fmt.Fprintf(&after, diffDeployment, n-1-i, 1+i%10/9, "100m")
	}
	args := []string{"diff"}
	for _, side := range []string{before.String(), after.String()} {
		path := filepath.Join(b.TempDir(), "objects.yaml")
		if err := os.WriteFile(path, []byte(side), 0o600); err != nil {
			b.Fatal(err)
		}
		args = append(args, path)
	}
	return args
}

// BenchmarkDiffScaling shows that ten times the objects take about ten times
// as long.
func BenchmarkDiffScaling(b *testing.B) {
	podtailor := program(b, "podtailor")
	few, many := diffArgs(b, 1000), diffArgs(b, 10000)
	var small, large []time.Duration
	var peak float64
	for b.Loop() {
		small = append(small, measure(b, podtailor, few...).elapsed)
		c := measure(b, podtailor, many...)
		large, peak = append(large, c.elapsed), max(peak, c.peakMiB)
	}
	b.ReportMetric(median(small).Seconds(), "s/1000")
	b.ReportMetric(median(large).Seconds(), "s/10000")
	b.ReportMetric(float64(median(large))/float64(median(small)), "ratio")
	b.ReportMetric(peak, "MiB")
}
