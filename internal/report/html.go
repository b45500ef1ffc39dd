package report

import (
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"podtailor.dev/podtailor/internal/result"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

type htmlPage struct {
	Summary, Coverage, Visit string
	Style                    template.CSS
	Script                   template.JS
	ScriptHash               string
	Causes                   []htmlCause
	// Stages and AppNames are the choices of the filter.
	Stages, AppNames []string
	Failures         []htmlFailure
	// Apps have findings, and OtherApps have none.
	Apps, OtherApps []*htmlApp
	Quotas          []htmlQuota
	Usages          []usage
	Since           *result.Since
	Notes           []string
}

type htmlCause struct {
	Title, Scope, Severity string
	Messages, Cures        []string
	Cards                  []htmlCard
	// Percent is the cause's size beside the largest.
	Percent int
}

// htmlCard is one finding.
type htmlCard struct {
	Subject, State, MadeBy, Rule, Message, Hint, Where string
	Severity, Stage, App, Cluster                      string
	Cures                                              []htmlCure
	Steps                                              []result.Step
}

type htmlCure struct{ Container, AddedBy, Path, File, Note string }

// htmlFailure is the inputs that could not be checked for one reason.
type htmlFailure struct {
	Title  string
	Errors []string
}

type htmlQuota struct {
	Name, Resource, Amounts string
	Percent                 int
}

// HTML writes one page that needs no other file and makes no request.
func HTML(w io.Writer, r *result.Result) error {
	hash := sha256.Sum256([]byte(pageJS))
	page := htmlPage{
		Summary: Summary(r), Coverage: coverage(r), Visit: visit(r), Since: r.Since, Failures: htmlFailures(r),
		Notes: nonEmpty(append([]string{notPredictedNote(r)}, assumptions(r)...)),
		Style: template.CSS(pageCSS), Script: template.JS(pageJS), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	page.addCauses(causesOf(r))
	page.Apps, page.OtherApps = htmlApps(r)
	for _, pod := range r.Pods {
		for _, c := range pod.Containers {
			page.Usages = append(page.Usages, usagesOf(pod, c)...)
		}
	}
	for _, use := range fullestFirst(r.Quotas) {
		page.Quotas = append(page.Quotas, htmlQuota{quotaName(use), use.Resource, amounts(use), int(min(share(use.Min, use.Hard), 1) * 100)})
	}
	t, err := template.New("page").Funcs(template.FuncMap{
		"text": Printable, "plural": plural, "changedPod": changedPod, "differences": differences, "quotaName": quotaName, "useOf": useOf,
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, page)
}

func (page *htmlPage) addCauses(causes []cause) {
	largest := 0
	for _, c := range causes {
		largest = max(largest, len(c))
	}
	for _, c := range causes {
		out := htmlCause{
			Title: c.title(), Scope: c.scope(), Severity: string(c[0].Severity),
			Messages: c.messages(3), Cures: firstFew(c.cures(), 3, "place"), Percent: 100 * len(c) / largest,
		}
		for _, e := range c {
			card := cardOf(e)
			out.Cards, page.AppNames = append(out.Cards, card), append(page.AppNames, card.App)
		}
		page.Causes, page.Stages = append(page.Causes, out), append(page.Stages, string(c[0].Stage))
	}
	page.Stages, page.AppNames = result.Distinct(page.Stages), nonEmpty(page.AppNames)
	slices.Sort(page.AppNames)
}

func cardOf(e entry) htmlCard {
	card := htmlCard{
		Subject: subject(e.pod, e.Finding), Rule: e.Rule, Message: e.Message, Hint: e.Hint,
		Severity: string(e.Severity), Stage: string(e.Stage), Where: place(e.Finding).String(),
	}
	if card.App, card.Cluster = e.appAndCluster(); e.pod == nil {
		return card
	}
	if card.MadeBy, card.State = maker(e.pod), string(e.pod.Verdict); e.pod.Observed != nil {
		card.State, card.Steps = state(e.pod), e.pod.Steps
	}
	for _, c := range e.pod.Blamed(e.Finding) {
		if s := c.Setting; s != nil {
			card.Cures = append(card.Cures, htmlCure{c.Name, c.AddedBy, s.Path, s.File, s.Note})
		}
	}
	for _, f := range e.Settings {
		card.Cures = append(card.Cures, htmlCure{f.Container, "", f.Setting.Path, f.Setting.File, f.Setting.Note})
	}
	return card
}

func htmlFailures(r *result.Result) []htmlFailure {
	faults, unreachable := failuresOf(r)
	var failures []htmlFailure
	add := func(title string, apps []result.App) {
		failure := htmlFailure{Title: title}
		for _, app := range apps {
			failure.Errors = append(failure.Errors, app.Reason)
		}
		failures = append(failures, failure)
	}
	for _, apps := range faults {
		add(faultText(apps), apps)
	}
	if len(unreachable) > 0 {
		add(unreachableText(unreachable), unreachable)
	}
	return failures
}
