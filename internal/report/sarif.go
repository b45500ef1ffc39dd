package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/version"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	} `json:"invocations"`
	Results []sarifResult `json:"results"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// mostResults is the most that GitHub takes in one run.
const mostResults = 25_000

// SARIF writes the result as a SARIF 2.1.0 log that GitHub can ingest. Waived
// findings are left out, since code scanning ignores suppressions.
func SARIF(w io.Writer, r *result.Result) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "podtailor", version.String(), []sarifRule{}
	invocation := &run.Invocations[0]
	notify := func(level string, texts ...string) {
		for _, text := range texts {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{level, plainText(text)})
		}
	}
	failures := r.StandingErrors()
	invocation.Successful = len(failures) == 0
	notify("error", failures...)
	notify("note", caveats(r)...)

	entries := standing(r)
	if len(entries) > mostResults {
		slices.SortStableFunc(entries, func(a, b entry) int { return rank(a.Severity) - rank(b.Severity) })
		notify("warning", "Left out: "+plural(len(entries)-mostResults, "more finding")+".")
		entries = entries[:mostResults]
	}
	for _, same := range result.GroupBy(entries, func(e entry) string { return ruleID(e.Finding) }) {
		title := cause(same).title()
		driver.Rules = append(driver.Rules, sarifRule{
			ID: ruleID(same[0].Finding), Short: plainText(title), Full: plainText("What podtailor predicts of " + title + "."),
			Help: plainText("The message is the cluster's own where it has one. `podtailor explain` shows where each value comes from."),
		})
	}
	for _, e := range entries {
		run.Results = append(run.Results, sarifResultOf(e))
	}
	return writeJSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifResultOf(e entry) sarifResult {
	// One result without a location fails the whole upload, though the file need not exist.
	at := cmp.Or(place(e.Finding), result.Origin{File: "podtailor-input", Line: 1})
	out := sarifResult{
		RuleID: ruleID(e.Finding), Level: "warning", Message: plainText(headline(e.pod, e.Finding) + ": " + details(e.pod, e.Finding)),
		Locations:    sarifPlace(at),
		Fingerprints: map[string]string{"podtailor/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, result.Identify(e.pod, e.Finding))))},
	}
	if e.Severity == result.Error {
		out.Level = "error"
	}
	if rule := inRepository(e.Origin); rule != at && e.Origin.Line > 0 {
		out.Related = sarifPlace(rule)
	}
	return out
}

// headline is the subject, marked when the finding is no verdict.
func headline(pod *result.Pod, f *result.Finding) string {
	if f.Severity == result.Undecided {
		return subject(pod, f) + " is undecided"
	}
	return subject(pod, f)
}

// plainText escapes the brackets with which a SARIF message would embed a link.
func plainText(text string) sarifText {
	return sarifText{strings.ReplaceAll(Printable(text), "](", `\](`)}
}

func sarifPlace(at result.Origin) []sarifLocation {
	if at.File == "" {
		return nil
	}
	address := url.URL{Path: at.File}
	if strings.HasPrefix(at.File, "/") {
		address.Scheme = "file"
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region.StartLine = address.String(), at.Line
	return []sarifLocation{location}
}
