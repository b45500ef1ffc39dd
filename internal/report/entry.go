package report

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// subject names what a finding is about; pod may be nil.
func subject(pod *result.Pod, f *result.Finding) string {
	switch {
	case pod != nil:
		return podName(pod)
	case f.Object.Kind != "":
		return f.Object.String()
	}
	return cmp.Or(f.App, f.Rule, string(f.Stage))
}

// ruleID names a finding's rule within its stage: "quota/team".
func ruleID(f *result.Finding) string {
	return strings.TrimSuffix(string(f.Stage)+"/"+f.Rule, "/")
}

// details is a finding's message, then its hint and the settings that cure it.
func details(pod *result.Pod, f *result.Finding) string {
	lines := []string{f.Message}
	if f.Hint != "" {
		lines = append(lines, f.Hint)
	}
	if pod != nil {
		for _, c := range pod.Blamed(f) {
			if c.Setting != nil && c.Setting.Path != "" {
				lines = append(lines, "set it at "+c.Setting.Path)
			}
		}
	}
	return Printable(strings.Join(result.Distinct(lines), "\n"))
}

// place is where CI should point for a finding, relative to the working
// directory where it lies below it.
func place(f *result.Finding) result.Origin {
	at := cmp.Or(f.At, f.Origin)
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(at.File) {
		if relative, err := filepath.Rel(dir, at.File); err == nil && filepath.IsLocal(relative) {
			at.File = relative
		}
	}
	if at.File == "-" || at == result.InCluster || at.File == "" {
		return result.Origin{}
	}
	return result.Origin{File: filepath.ToSlash(filepath.Clean(at.File)), Line: max(at.Line, 1)}
}
