package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// Fixes writes the result of fix for people: each fix with the source of its
// numbers, a summary by file and cause, the diff, the state after it, and what is left to do. withheld says
// that the fixes hold a guess which the user has not accepted.
func Fixes(w io.Writer, r *result.Result, o TextOptions, withheld bool) error {
	p := &page{colour: o.Colour}
	each := o.All || len(r.Fixes) <= mostPods
	if each {
		p.eachFix(r)
	}
	if !each || slices.ContainsFunc(r.Fixes, func(fix result.Fix) bool {
		return fix.App != r.Fixes[0].App || fix.Cluster != r.Fixes[0].Cluster || len(fix.OtherFiles) > 0
	}) {
		p.fixSummary(r, o.All)
	}
	if !each {
		for _, note := range fixNotes(r, mostRows) {
			p.row(yellow, "note", plain, note)
		}
	}
	pods := r.Pods
	if len(r.Fixes) > 0 {
		p.gap()
		p.diff(r.Diff)
		p.totals(r.Totals)
		p.gap()
		p.line(p.paint(bold, "With this change:"))
		pods = worthShowing(r)
	}
	p.result(r, pods, len(pods) < len(r.Pods), o)
	if o.All || len(r.Unfixed) <= mostPods {
		p.eachUnfixed(r)
	} else {
		p.unfixedSummary(r)
	}
	for _, step := range r.Steps {
		p.gap()
		p.line(p.paint(plain, step.Text))
		if step.Command != "" {
			p.line("  ", p.paint(cyan, step.Command))
		}
	}
	p.gap()
	p.line(p.paint(bold, outcome(r, withheld)))
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) eachFix(r *result.Result) {
	var said []string
	for i, fix := range r.Fixes {
		if i == 0 || fix.Subject != r.Fixes[i-1].Subject {
			p.gap()
			p.subject(green, "+", fix.Subject)
			said = nil
		}
		p.fix(fix)
		notes := fix.Notes
		if len(fix.AlsoChanges) > 0 {
			notes = append([]string{alsoChanges(fix)}, notes...)
		}
		for _, note := range notes {
			if !slices.Contains(said, note) {
				p.row(yellow, "note", plain, note)
				said = append(said, note)
			}
		}
	}
}

func (p *page) eachUnfixed(r *result.Result) {
	for i, u := range r.Unfixed {
		if i == 0 || u.Subject != r.Unfixed[i-1].Subject {
			p.gap()
			p.subject(red, "✗ not fixed:", u.Subject)
		}
		p.row(faint, "container", plain, u.Container)
		p.row(red, "because", plain, strings.Join(u.Reasons, "\n"))
		p.row(green, "way out", plain, u.WayOut)
	}
}

// worthShowing leaves out the pods that fit and that no fix is for.
func worthShowing(r *result.Result) []*result.Pod {
	fixed := map[result.Subject]bool{}
	for _, fix := range r.Fixes {
		subject := fix.Subject
		if subject.Pod != "" {
			subject.Object = result.Ref{}
		}
		fixed[subject] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Pods), func(pod *result.Pod) bool {
		app := result.Subject{App: pod.App, Cluster: pod.Cluster}
		itself, owner := app, app
		itself.Pod, owner.Object = podName(pod), pod.Owner
		return len(pod.Findings) == 0 && !fixed[app] && !fixed[owner] && !fixed[itself]
	})
}

func (p *page) subject(s style, sign string, subject result.Subject) {
	name := subjectName(subject)
	if subject.Pod == "" && subject.Object.Kind == "" {
		subject.App = ""
	}
	var context []string
	for _, part := range [][2]string{{"app ", subject.App}, {"cluster ", subject.Cluster}} {
		if part[1] != "" {
			context = append(context, part[0]+part[1])
		}
	}
	p.line(p.paint(s, sign), " ", p.paint(bold, name), "   ", p.paint(faint, strings.Join(context, ", ")))
}

func (p *page) fix(fix result.Fix) {
	where := "in " + fix.File
	if fix.Path != "" {
		where = fix.Path + "   " + where
	}
	if fix.Container != "" {
		where = "for container " + fix.Container + "   " + where
	}
	p.row(green, string(fix.Route), plain, where)
	for _, edit := range fix.Edits {
		change := edit.Field + ": " + cmp.Or(edit.To, "removed")
		if edit.From != "" && edit.From != edit.To {
			change = edit.Field + ": " + edit.From + " → " + cmp.Or(edit.To, "removed")
		}
		tone := plain
		if edit.Guess || edit.NeedsAcceptance {
			tone = yellow
		}
		p.row(plain, "", tone, fmt.Sprintf("%s   (%s)", change, edit.Source))
	}
}

// diff keeps blanks and line ends, so that git apply takes the whole output.
func (p *page) diff(text string) {
	for line := range strings.Lines(text) {
		body := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		tone := map[string]style{"+": green, "-": red, "@": cyan}[body[:min(len(body), 1)]]
		p.WriteString(p.paint(tone, body) + line[len(body):])
	}
}

func outcome(r *result.Result, withheld bool) string {
	var files []string
	for _, fix := range r.Fixes {
		files = append(append(files, fix.File), fix.OtherFiles...)
	}
	files = result.Distinct(files)
	switch {
	case r.Written:
		return "Wrote " + some(files) + "."
	case withheld:
		return withheldFor(r.Fixes)
	case len(files) > 0:
		return "Nothing was written. Run again with --write to apply the change."
	case len(r.Unfixed)+len(r.Errors) > 0:
		return "Nothing could be fixed."
	}
	return "Nothing to fix."
}

// withheldFor says what could break, and how to have the change written.
func withheldFor(fixes []result.Fix) string {
	var risks []string
	how := "--accept-guesses"
	for _, fix := range fixes {
		for _, edit := range fix.Edits {
			risks = append(risks, edit.Risk)
			if edit.NeedsAcceptance && edit.Field == "limits.memory" {
				how = "--size limits.memory=SIZE, or with --accept-guesses"
			}
		}
	}
	if risks = nonEmpty(risks); len(risks) > 1 {
		how = "--accept-guesses"
	}
	return "Nothing was written: " + strings.Join(risks, "; ") + ". Use --write with " + how + "."
}
