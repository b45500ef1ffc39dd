package bench

import (
	"slices"
	"testing"
	"time"

	"podtailor.dev/podtailor/test/chartlist"
)

// BenchmarkFix sets `fix` of each listed chart beside `check`, under the rules
// of the corpus test.
func BenchmarkFix(b *testing.B) {
	podtailor, charts := program(b, "podtailor"), chartlist.Read(b)
	for _, rules := range []string{"fix-quota", "fix-no-cpu-limits"} {
		b.Run(rules, func(b *testing.B) {
			fixes, checks := make([][]time.Duration, len(charts)), make([][]time.Duration, len(charts))
			for b.Loop() {
				for i, chart := range charts {
					args := slices.Concat([]string{"-n", "shop", "--rules", "../corpus/testdata/" + rules + ".yaml"}, chart.Args)
					checks[i] = append(checks[i], measure(b, podtailor, slices.Concat([]string{"check"}, args)...).elapsed)
					fixes[i] = append(fixes[i], measure(b, podtailor, slices.Concat([]string{"fix"}, args)...).elapsed)
				}
			}
			ratios := make([]float64, len(charts))
			for i := range charts {
				ratios[i] = float64(median(fixes[i])) / float64(median(checks[i]))
			}
			worst := slices.Index(ratios, slices.Max(ratios))
			b.Logf("worst: %s, %v against %v", charts[worst].Name, median(fixes[worst]), median(checks[worst]))
			b.ReportMetric(median(ratios), "median×check")
			b.ReportMetric(ratios[worst], "worst×check")
		})
	}
}
