package report_test

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"podtailor.dev/podtailor/internal/report"
	"podtailor.dev/podtailor/internal/result"
)

const hostile = "a\x1b[2J\u202e\r\n::error::x,y%0A]]></testcase><img src=x> | [click](http://example.com) `@all`"

func hostileResult() *result.Result {
	at := result.Origin{File: hostile, Line: 3}
	finding := func(s result.Severity, waived string) result.Finding {
		return result.Finding{
			Stage: result.StageGatekeeper, Severity: s, Rule: hostile, Message: hostile + " cpu", Hint: hostile, App: hostile,
			Containers: []string{hostile}, At: at, Origin: result.Origin{File: "/rules/a b.yaml", Line: 1}, Waived: waived,
		}
	}
	findings := []result.Finding{finding(result.Error, ""), finding(result.Undecided, ""), finding(result.Warning, ""), finding(result.Error, hostile)}
	return &result.Result{
		Pods: []*result.Pod{{
			Namespace: hostile, Name: hostile, App: hostile, Origin: at, Verdict: result.Refused, Findings: findings, Assumptions: []string{hostile},
			Containers: []result.Container{{Name: hostile, AddedBy: hostile, Setting: &result.Setting{Path: hostile}}},
			Changes:    []result.Change{{By: hostile, Fields: []string{hostile}}},
		}},
		Findings: findings, Errors: []string{hostile}, NotPredicted: []result.Ref{{Kind: hostile}},
		Quotas: []result.QuotaUse{{Name: hostile, Resource: hostile, Hard: "0", Min: "1"}},
	}
}

func render(t *testing.T, format func(io.Writer, *result.Result) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := format(&out, hostileResult()); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(out.String(), "\x1b\r\u202e") {
		t.Errorf("a control character reached the output:\n%q", &out)
	}
	return out.String()
}

func TestHostileNamesStayText(t *testing.T) {
	t.Run("text", func(t *testing.T) {
		out := render(t, func(w io.Writer, r *result.Result) error { return report.Text(w, r, report.TextOptions{}) })
		if !strings.Contains(out, `✗ a\x1b[2J\u202e\r\n::error::x`) {
			t.Errorf("the pod's name is not spelled out:\n%s", out)
		}
	})
	t.Run("github", func(t *testing.T) {
		// Three findings on the pod, three beyond it, one error, one notice and the summary.
		if out := render(t, func(w io.Writer, r *result.Result) error { return report.GitHub(w, r, false) }); strings.Count(out, "\n") != 9 || !strings.Contains(out, "%0A%3A%3Aerror%3A%3Ax%2Cy%250A") {
			t.Errorf("got\n%s", out)
		}
	})
	t.Run("markdown", func(t *testing.T) {
		for row := range strings.Lines(render(t, func(w io.Writer, r *result.Result) error { return report.Markdown(w, r, false) })) {
			if strings.ContainsAny(row, "`[") || strings.Contains(row, "<img") || strings.Count(row, "|")%6 != 0 {
				t.Errorf("markup got through: %s", row)
			}
		}
	})
	t.Run("junit", func(t *testing.T) {
		var parsed struct {
			Cases []struct {
				Name string `xml:"name,attr"`
			} `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal([]byte(render(t, report.JUnit)), &parsed); err != nil || len(parsed.Cases) != 6 {
			t.Fatalf("got %+v, %v", parsed, err)
		}
		if got, want := parsed.Cases[0].Name, report.Printable(hostile+"/"+hostile); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("sarif", func(t *testing.T) {
		var out bytes.Buffer
		if err := report.SARIF(&out, hostileResult()); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			if strings.Contains(line, `"text"`) && strings.Contains(line, "[click](") {
				t.Errorf("a link got through: %s", line)
			}
		}
	})
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	file := os.Getenv("PODTAILOR_SARIF_SCHEMA")
	if file == "" {
		file = "testdata/sarif-subset.schema.json"
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*result.Result{hostileResult(), {}} {
		var out bytes.Buffer
		if err := report.SARIF(&out, r); err != nil {
			t.Fatal(err)
		}
		log, err := jsonschema.UnmarshalJSON(&out)
		if err == nil {
			err = schema.Validate(log)
		}
		if err != nil {
			t.Error(err)
		}
	}
}
