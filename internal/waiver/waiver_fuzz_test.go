package waiver

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/workspace"
)

// A baseline waives what it was written for, once, whatever the words. Any other
// text is read, or refused with its line or version.
func FuzzBaseline(f *testing.F) {
	f.Add(`pods "web" is forbidden: 2Gi`, "web", "https://prod.example.com")
	f.Add(`{"version": 2, "findings": [{"stage": "quota", "severity": "error", "message": "#"}], "failures": [{"app": "a", "kind": "chart", "cause": "x"}]}`, "<\u2028>", "\x7f")
	explained := regexp.MustCompile(`^read baseline "b.json": (line [1-9]|it has version )`)
	f.Fuzz(func(t *testing.T, message, name, cluster string) {
		if _, err := readBaseline(workspace.New(nil).With("b.json", []byte(message)), "b.json"); err != nil && !explained.MatchString(err.Error()) {
			t.Errorf("the error names no line: %v", err)
		}
		if !utf8.ValidString(message) || !utf8.ValidString(name) || !utf8.ValidString(cluster) {
			return // no manifest gives such text
		}
		finding := result.Finding{Stage: result.StageQuota, Severity: result.Error, Message: message, Object: result.Ref{Name: name}, App: name, Cluster: cluster}
		app := result.App{Name: name, Cluster: cluster, Status: result.AppFailed, Cause: message}
		path := filepath.Join(t.TempDir(), "baseline.json")
		files, err := WriteBaseline(workspace.New(nil), path, &result.Result{Findings: []result.Finding{finding}, Apps: []result.App{app}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		r := &result.Result{Findings: []result.Finding{finding, finding}, Apps: []result.App{app, app}}
		if err := ApplyBaseline(files, path, r); err != nil {
			t.Fatal(err)
		}
		if r.Findings[0].Waived == "" || r.Apps[0].Waived == "" || r.Findings[1].Waived != "" || r.Apps[1].Waived != "" {
			t.Errorf("want the first of each waived, got %+v", r)
		}
	})
}

// A pattern matches what has any text in place of its stars, and nothing but a star is special.
func FuzzPattern(f *testing.F) {
	f.Add("https://*.example.com", "a/b\n")
	f.Add(`\*[a-z].+`, "*")
	f.Add("caf\xe9*", "")
	f.Add("a*ab*b", "a")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		matches := Pattern(pattern)
		if filled := strings.ReplaceAll(pattern, "*", text); !matches(filled) {
			t.Errorf("%q does not match %q", pattern, filled)
		}
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) || pattern == "" {
			return
		}
		if want := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`).MatchString(text); matches(text) != want {
			t.Errorf("%q on %q: want %t", pattern, text, want)
		}
	})
}
