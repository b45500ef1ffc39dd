package report

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/result"
)

// usage is a container's use of one resource beside its request.
type usage struct {
	Pod, Container, Resource, Text, Source string
	// Share is the use as a part of the request, and zero without a request.
	Share float64
}

// Percent is Share for a meter.
func (u usage) Percent() int { return int(min(u.Share, 1) * 100) }

func usagesOf(pod *result.Pod, c result.Container) (all []usage) {
	if c.Use == nil {
		return nil
	}
	for _, measured := range [][2]string{{"cpu", c.Use.CPU}, {"memory", c.Use.Memory}} {
		if measured[1] == "" {
			continue
		}
		u := usage{Pod: podName(pod), Container: c.Name, Resource: measured[0], Text: measured[1] + ", with no request", Source: c.Use.Source}
		if request := c.Resources.Requests[corev1.ResourceName(u.Resource)]; !request.IsZero() {
			u.Share = share(measured[1], request.String())
			u.Text = fmt.Sprintf("%s of %s (%.0f%%)", measured[1], &request, u.Share*100)
		}
		all = append(all, u)
	}
	return all
}

// usages draws a bar for each measured resource of a container.
func (p *page) usages(pod *result.Pod, c result.Container) {
	for _, u := range usagesOf(pod, c) {
		colour, solid := green, cells(u.Share)
		if u.Share > 1 {
			colour = red
		}
		p.line("    ", p.paint(plain, fmt.Sprintf("%-15s ", "use of "+u.Resource)),
			p.paint(colour, strings.Repeat("█", solid)), p.paint(faint, strings.Repeat("░", barWidth-solid)),
			p.paint(plain, "  "+u.Text), p.paint(faint, "   "+u.Source))
	}
}

// totals writes how the fixes change each namespace's sums.
func (p *page) totals(totals []result.Total) {
	p.gap()
	for _, same := range result.GroupBy(totals, func(t result.Total) [2]string { return [2]string{t.Cluster, t.Namespace} }) {
		var changes []string
		for _, t := range same {
			changes = append(changes, fmt.Sprintf("%s %s → %s", t.Field, t.Before, t.After))
		}
		name := strings.TrimPrefix(same[0].Cluster+":"+same[0].Namespace, ":")
		p.line(p.paint(bold, "namespace "+name), p.paint(plain, "   "+strings.Join(changes, ", ")+", at the fewest replicas"))
	}
}
