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
	Summary    string
	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Cards      []htmlCard
	Stages     []string
	Quotas     []htmlQuota
	Notes      []string
}

// htmlCard is one finding.
type htmlCard struct {
	Subject, State, MadeBy, Rule, Message, Hint, Where string
	Severity, Stage                                    string
	Cures                                              []htmlCure
}

type htmlCure struct{ Container, AddedBy, Path, File, Note string }

type htmlQuota struct {
	Name, Resource, Amounts string
	Percent                 int
}

// HTML writes one page that needs no other file and makes no request.
func HTML(w io.Writer, r *result.Result) error {
	hash := sha256.Sum256([]byte(pageJS))
	page := htmlPage{
		Summary: Summary(r), Notes: result.Distinct(slices.Concat(r.Errors, caveats(r), assumptions(r))),
		Style: template.CSS(pageCSS), Script: template.JS(pageJS), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for pod, f := range r.All() {
		if f.Waived != "" {
			continue
		}
		page.Cards = append(page.Cards, cardOf(pod, f))
		if !slices.Contains(page.Stages, string(f.Stage)) {
			page.Stages = append(page.Stages, string(f.Stage))
		}
	}
	for _, use := range r.Quotas {
		page.Quotas = append(page.Quotas, htmlQuota{quotaName(use), use.Resource, amounts(use), int(min(share(use.Min, use.Hard), 1) * 100)})
	}
	t, err := template.New("page").Funcs(template.FuncMap{"text": Printable}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, page)
}

func cardOf(pod *result.Pod, f *result.Finding) htmlCard {
	card := htmlCard{
		Subject: subject(pod, f), Rule: f.Rule, Message: f.Message, Hint: f.Hint,
		Severity: string(f.Severity), Stage: string(f.Stage), Where: place(f).String(),
	}
	if pod == nil {
		return card
	}
	if card.MadeBy, card.State = maker(pod), string(pod.Verdict); pod.Observed != nil {
		card.State = state(pod)
	}
	for _, c := range pod.Blamed(f) {
		if s := c.Setting; s != nil {
			card.Cures = append(card.Cures, htmlCure{c.Name, c.AddedBy, s.Path, s.File, s.Note})
		}
	}
	return card
}
