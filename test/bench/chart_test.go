package bench

import (
	"slices"
	"testing"
	"time"

	"podtailor.dev/podtailor/test/chartlist"
)

// BenchmarkChart sets `check` of each listed chart, under a quota that refuses
// most, beside `helm template`. Text also finds the value behind each refusal.
func BenchmarkChart(b *testing.B) {
	for _, format := range []string{"json", "text"} {
		b.Run(format, func(b *testing.B) { benchmarkChart(b, format) })
	}
}

func benchmarkChart(b *testing.B, format string) {
	podtailor, helm := program(b, "podtailor"), peer(b, "helm")
	charts := chartlist.Read(b)
	ours, theirs := make([][]time.Duration, len(charts)), make([][]time.Duration, len(charts))
	var peak float64
	for b.Loop() {
		for i, chart := range charts {
			for range 3 {
				c := measure(b, podtailor, slices.Concat([]string{"check", "-o", format, "-n", "shop", "--rules", "../../examples/rules"}, chart.Args)...)
				ours[i], peak = append(ours[i], c.elapsed), max(peak, c.peakMiB)
				theirs[i] = append(theirs[i], measure(b, helm, slices.Concat([]string{"template", "-n", "shop"}, chart.Args)...).elapsed)
			}
		}
	}
	ratios := make([]float64, len(charts))
	for i := range charts {
		ratios[i] = float64(median(ours[i])) / float64(median(theirs[i]))
	}
	worst := slices.Index(ratios, slices.Max(ratios))
	b.Logf("worst: %s, %v against %v", charts[worst].Name, median(ours[worst]), median(theirs[worst]))
	b.ReportMetric(float64(len(slices.DeleteFunc(slices.Clone(ratios), func(ratio float64) bool { return ratio <= 2 }))), "charts-over-2×")
	b.ReportMetric(median(ratios), "median×helm")
	b.ReportMetric(ratios[worst], "worst×helm")
	b.ReportMetric(peak, "peak-MiB")
}
