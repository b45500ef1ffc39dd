package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// TextOptions say how to write for people.
type TextOptions struct {
	Colour bool
	// All lists every pod, however long the report gets.
	All bool
	// Advice ends the summary when an error stands.
	Advice string
}

// Text writes the result for people: what is broken first, in the cluster's own
// words, then who made the container, then the cure.
func Text(w io.Writer, r *result.Result, o TextOptions) error {
	p := &page{colour: o.Colour}
	if r.Visit != nil {
		p.line(p.paint(faint, visit(r)))
	}
	// Doctor lists only the pods in trouble.
	p.result(r, r.Pods, r.Examined != nil, o)
	_, err := io.WriteString(w, p.String())
	return err
}

// result writes r pod by pod where that is short, else by cause.
func (p *page) result(r *result.Result, pods []*result.Pod, selection bool, o TextOptions) {
	if o.All || len(pods) <= mostPods && r.Since == nil {
		each := &page{colour: p.colour}
		each.WriteString(p.String())
		if each.byPod(r, pods, selection, o); o.All || each.lines()-p.lines() <= linesLeft(r) {
			p.WriteString(each.String()[p.Len():])
			return
		}
	}
	p.byCause(r, o)
}

// byPod writes r with the given pods of it. When those are a selection, a quota
// of another namespace is drawn only if it is nearly full.
func (p *page) byPod(r *result.Result, pods []*result.Pod, selection bool, o TextOptions) {
	namespaces := map[string]bool{}
	for _, verdict := range []result.Verdict{result.Refused, result.Unschedulable, result.VerdictUndecided, result.Fits} {
		for _, pod := range pods {
			if pod.Verdict == verdict {
				p.pod(pod)
				namespaces[pod.Namespace] = true
			}
		}
	}
	p.undecided(pods)
	p.looseFindings(r, o.All)
	p.quotas(slices.DeleteFunc(slices.Clone(r.Quotas), func(use result.QuotaUse) bool {
		return selection && !namespaces[use.Namespace] && share(use.Min, use.Hard) < nearlyFull
	}))
	if r.Since != nil {
		p.changes(r.Since, math.MaxInt)
	}
	p.notes(r, math.MaxInt)
	p.passedOver(r, o.All)
	p.line(p.paint(bold, Summary(r)), " ", p.paint(plain, advice(r, o)))
}

func advice(r *result.Result, o TextOptions) string {
	if r.Has(result.Error) {
		return o.Advice
	}
	return ""
}

func maker(pod *result.Pod) string {
	if pod.MadeBy == "" {
		return pod.Owner.String()
	}
	return pod.MadeBy + ", for " + pod.Owner.String()
}

// where is an origin worth a line: a file, not a live cluster.
func where(origin result.Origin) string {
	if origin == result.InCluster {
		return ""
	}
	return origin.String()
}

func podName(pod *result.Pod) string { return pod.Namespace + "/" + pod.Name }

func count(c result.Count) string {
	switch {
	case c.Max == nil:
		return fmt.Sprintf(" ×%d+", c.Min)
	case *c.Max != c.Min:
		return fmt.Sprintf(" ×%d–%d", c.Min, *c.Max)
	case c.Min != 1:
		return fmt.Sprintf(" ×%d", c.Min)
	}
	return ""
}

func mark(s result.Severity) (string, style) {
	switch s {
	case result.Error:
		return "✗", red
	case result.Undecided:
		return "?", cyan
	default:
		return "!", yellow
	}
}

// heading writes the line that names a pod and its verdict.
func (p *page) heading(pod *result.Pod) {
	sign, colour := "✓", green
	switch pod.Verdict {
	case result.Refused, result.Unschedulable:
		sign, colour = mark(result.Error)
	case result.VerdictUndecided:
		sign, colour = mark(result.Undecided)
	case result.Fits:
	}
	var context []string
	for _, part := range [][2]string{{"hook ", pod.Hook}, {"app ", pod.App}, {"cluster ", pod.Cluster}} {
		if part[1] != "" {
			context = append(context, part[0]+part[1])
		}
	}
	for _, change := range pod.Changes {
		// A broken pod has rows for these, and every pod of a namespace gets its defaults.
		if !result.Has(pod.Findings, result.Error) && change.Mutator.Stage != result.StageLimitRange {
			context = append(context, "changed by "+briefly(change))
		}
	}
	p.line(p.paint(colour, sign), " ", p.paint(bold, podName(pod)), count(pod.Count), "   ",
		p.paint(colour, string(pod.Verdict)), "   ", p.paint(faint, strings.Join(context, "; ")))
}

func (p *page) pod(pod *result.Pod) {
	broken := result.Has(pod.Findings, result.Error)
	if broken {
		p.gap()
	}
	p.heading(pod)
	if broken {
		p.row(faint, "made by", plain, maker(pod))
		p.row(plain, "", faint, where(pod.Origin))
		if pod.Observed != nil {
			p.row(faint, "now", plain, state(pod))
		}
	}
	for _, f := range pod.Findings {
		if f.Waived == "" && f.Severity != result.Undecided {
			p.finding(f, pod.Origin)
		}
	}
	p.waivers(pod.Findings)
	if broken {
		p.makers(pod)
		p.cures(pod)
		p.fieldCures(pod.Findings...)
		p.steps(pod.Steps)
		p.gap()
	}
}

// finding leaves out a place that is only the pod's own, already given.
func (p *page) finding(f result.Finding, podOrigin result.Origin) {
	label, message := string(f.Stage), f.Message
	if f.Stage == result.StageAdvice {
		message += " (" + f.Rule + ")"
	} else if f.Severity == result.Warning {
		label, message = "warning", string(f.Stage)+": "+message
	}
	_, colour := mark(f.Severity)
	if head, _, ok := strings.Cut(message, " is invalid: ["); ok && len(f.Causes) > 1 {
		message = head + " is invalid:\n" + strings.Join(f.Causes, "\n")
	}
	p.row(colour, label, plain, message)
	p.row(plain, "", plain, strings.Join(append(whyItStands(&f), f.Hint), "\n"))
	var source string
	if f.Origin != podOrigin {
		source = where(f.Origin)
	}
	if f.Rule != "" && !strings.Contains(message, f.Rule) {
		source = f.Rule + "   " + source
	}
	if f.Object.Kind != "" && f.Stage != result.StageValidation {
		source += "   on the " + f.Object.Kind + " itself"
	}
	p.row(plain, "", faint, source)
}

// waivers explains a verdict that does not count.
func (p *page) waivers(findings []result.Finding) {
	var said []string
	for _, f := range findings {
		if text := ruleID(&f) + ": " + f.Waived; f.Waived != "" && f.Severity != result.Warning && !slices.Contains(said, text) {
			said = append(said, text)
			p.row(faint, "waived", faint, text)
		}
	}
}
