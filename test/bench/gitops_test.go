package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podtailor.dev/podtailor/test/chartlist"
)

// repository is a directory of Applications that take turns at the listed charts.
// Each has its own name and namespace, so no two renders are alike.
type repository struct {
	// check and template are the arguments of podtailor, and the input of xargs.
	check    []string
	template string
}

func newRepository(b *testing.B, charts []chartlist.Chart, size int) repository {
	dir := b.TempDir()
	r := repository{check: []string{"check", dir, "--offline", "--rules", "../../examples/rules"}}
	for i, chart := range charts {
		r.check = append(r.check, "--chart", fmt.Sprintf("chart-%d=%s", i, chart.Args[0]))
	}
	for i := range size {
		name, args := fmt.Sprint("app-", i), charts[i%len(charts)].Args
		var parameters []string
		for _, arg := range args[1:] {
			if key, value, ok := strings.Cut(arg, "="); ok {
				parameters = append(parameters, fmt.Sprintf("{name: %q, value: %q}", key, value))
			}
		}
		application := fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %[1]s, namespace: argocd}
spec:
  destination: {name: in-cluster, namespace: %[1]s}
  source:
    repoURL: https://charts.example
    chart: chart-%d
    helm: {parameters: [%s]}
`, name, i%len(charts), strings.Join(parameters, ", "))
		if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte(application), 0o644); err != nil {
			b.Fatal(err)
		}
		r.template += fmt.Sprintf("%[1]s -n %[1]s %s\n", name, strings.Join(args, " "))
	}
	return r
}

// BenchmarkGitOps sets `check` of 200 Applications beside two `helm template` at
// a time on the same releases, and beside `check` of 2,000.
func BenchmarkGitOps(b *testing.B) {
	podtailor, helm, xargs := program(b, "podtailor"), peer(b, "helm"), peer(b, "xargs")
	charts := chartlist.Read(b)
	small, large := newRepository(b, charts, 200), newRepository(b, charts, 2000)
	var ours, theirs, oursLarge []time.Duration
	var peak, peakLarge float64
	for b.Loop() {
		c := measure(b, podtailor, small.check...)
		ours, peak = append(ours, c.elapsed), max(peak, c.peakMiB)

		cmd := exec.CommandContext(b.Context(), xargs, "-P2", "-L1", helm, "template")
		cmd.Stdin = strings.NewReader(small.template)
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("helm template: %v", err)
		}
		theirs = append(theirs, time.Since(start))

		c = measure(b, podtailor, large.check...)
		oursLarge, peakLarge = append(oursLarge, c.elapsed), max(peakLarge, c.peakMiB)
	}
	b.Logf("%d charts: 200 apps in %v against %v, 2,000 in %v", len(charts), median(ours), median(theirs), median(oursLarge))
	b.ReportMetric(float64(median(ours))/float64(median(theirs)), "200×helm")
	b.ReportMetric(float64(median(oursLarge))/float64(median(ours)), "2000×200")
	b.ReportMetric(peak, "200-peak-MiB")
	b.ReportMetric(peakLarge, "2000-peak-MiB")
}
