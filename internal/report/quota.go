package report

import (
	"fmt"
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/result"
)

const (
	barWidth   = 20
	nearlyFull = 0.9
)

// quotas draws a bar for each quota key: solid for the fewest replicas, shaded
// up to the peak.
func (p *page) quotas(uses []result.QuotaUse) {
	p.gap()
	nameWidth, keyWidth := 0, 0
	for _, use := range uses {
		nameWidth, keyWidth = max(nameWidth, len(quotaName(use))), max(keyWidth, len(use.Resource))
	}
	for _, use := range uses {
		least, most := share(use.Min, use.Hard), share(use.Max, use.Hard)
		solid := cells(least)
		shaded := max(cells(most)-solid, 0)
		colour := green
		switch {
		case least > 1:
			colour = red
		case most > 1:
			colour = yellow
		}
		p.line(
			p.paint(plain, fmt.Sprintf("quota %-*s   %-*s  ", nameWidth, quotaName(use), keyWidth, use.Resource)),
			p.paint(colour, strings.Repeat("█", solid)+strings.Repeat("▒", shaded)),
			p.paint(faint, strings.Repeat("░", barWidth-solid-shaded)),
			p.paint(plain, "  "+amounts(use)))
	}
}

func quotaName(use result.QuotaUse) string {
	if use.Cluster != "" {
		return use.Cluster + ":" + use.Namespace + "/" + use.Name
	}
	return use.Namespace + "/" + use.Name
}

func amounts(use result.QuotaUse) string {
	text := use.Min + " of " + use.Hard
	switch use.Max {
	case use.Min:
	case "":
		text += ", with no upper bound"
	default:
		text += ", " + use.Max + " at the peak"
	}
	if use.Used != "" {
		text += "; " + use.Used + " in use now"
	}
	return text
}

// share is one quantity as a fraction of another, and zero when either is absent.
func share(part, whole string) float64 {
	a, errA := resource.ParseQuantity(part)
	b, errB := resource.ParseQuantity(whole)
	if errA != nil || errB != nil || a.IsZero() {
		return 0
	}
	return a.AsApproximateFloat64() / b.AsApproximateFloat64()
}

func cells(part float64) int { return int(math.Ceil(min(max(part, 0), 1)*barWidth - 1e-9)) }
