package report

import (
	"fmt"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// state says in words what a cluster shows of a pod.
func state(pod *result.Pod) string {
	o := pod.Observed
	if !o.Stuck() {
		if !result.Has(pod.Findings, result.Error) {
			return fmt.Sprintf("%d running", o.Running)
		}
		return fmt.Sprintf("%d running; the next pod would be %s", o.Running, pod.Verdict)
	}
	var parts []string
	if o.Missing > 0 {
		parts = append(parts, fmt.Sprintf("%d missing", o.Missing))
	}
	if o.Pending > 0 {
		parts = append(parts, fmt.Sprintf("%d pending", o.Pending))
	}
	return "stuck: " + strings.Join(append(parts, fmt.Sprintf("%d running", o.Running)), ", ")
}

// visit names the cluster that doctor examined and the time, or is empty.
func visit(r *result.Result) string {
	if r.Visit == nil {
		return ""
	}
	return fmt.Sprintf("Cluster %s, at %s", r.Visit.Cluster, r.Visit.Time.Format("2006-01-02 15:04:05 MST"))
}

func (p *page) steps(steps []result.Step) {
	label := "to cure it"
	for _, step := range steps {
		p.row(green, label, plain, step.Text)
		p.row(plain, "", cyan, step.Command)
		label = ""
	}
}

// steps gives the first few of those that cure the cause's pods.
func (c cause) steps(most int) []result.Step {
	var all []result.Step
	for _, e := range c {
		if e.pod != nil {
			all = append(all, e.pod.Steps...)
		}
	}
	all = result.Distinct(all)
	return all[:min(len(all), most)]
}

// doctorSummary is Summary for a result that lists only the pods in trouble.
func doctorSummary(r *result.Result) string {
	var stuck, atRisk, undecided int
	for _, pod := range r.Pods {
		switch {
		case pod.Verdict == result.VerdictUndecided:
			undecided++
		case pod.Observed.Stuck():
			stuck++
		default:
			atRisk++
		}
	}
	summary := fmt.Sprintf("Examined %s: %d stuck, %d would fail at the next restart", plural(*r.Examined, "distinct pod"), stuck, atRisk)
	if undecided > 0 {
		summary += fmt.Sprintf(", %d undecided", undecided)
	}
	return summary + "."
}
