package report

import (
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
	ID string `json:"id"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string             `json:"ruleId"`
	Level        string             `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations,omitempty"`
	Related      []sarifLocation    `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string  `json:"partialFingerprints"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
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

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

// SARIF writes the result as a SARIF 2.1.0 log.
func SARIF(w io.Writer, r *result.Result) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "podtailor", version.String(), []sarifRule{}
	run.Invocations[0].Successful = len(r.Errors) == 0
	for _, message := range r.Errors {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{"error", plainText(message)})
	}
	for _, text := range caveats(r) {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{"note", plainText(text)})
	}
	for pod, f := range r.All() {
		if rule := (sarifRule{ruleID(f)}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		out := sarifResult{
			RuleID: ruleID(f), Level: "warning", Message: plainText(headline(pod, f) + ": " + details(pod, f)),
			Locations:    sarifPlace(place(f)),
			Fingerprints: map[string]string{"podtailor/v1": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, result.Identify(pod, f))))},
		}
		if f.Severity == result.Error {
			out.Level = "error"
		}
		if rule := place(&result.Finding{Origin: f.Origin}); rule != place(f) && f.Origin.Line > 0 {
			out.Related = sarifPlace(rule)
		}
		if f.Waived != "" {
			out.Suppressions = []sarifSuppression{{"external", f.Waived}}
		}
		run.Results = append(run.Results, out)
	}
	return writeJSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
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
