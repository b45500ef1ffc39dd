package report

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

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
	for _, s := range (entry{pod, f}).cures() {
		lines = append(lines, "set it at "+s.Path)
	}
	return Printable(strings.Join(result.Distinct(lines), "\n"))
}

// place is where CI should point for a finding.
func place(f *result.Finding) result.Origin {
	return cmp.Or(inRepository(f.At), inRepository(f.Origin))
}

// inRepository spells an origin as a forge does: from the top of the Git work
// tree, or without one from the working directory. What is no file has none.
func inRepository(at result.Origin) result.Origin {
	if at.File == "-" || at == result.InCluster || at.File == "" {
		return result.Origin{}
	}
	if abs, err := filepath.Abs(at.File); err == nil && !strings.Contains(at.File, "://") {
		if relative, err := filepath.Rel(topDirectory(), abs); err == nil && filepath.IsLocal(relative) {
			at.File = relative
		}
	}
	return result.Origin{File: filepath.ToSlash(filepath.Clean(at.File)), Line: max(at.Line, 1)}
}

var topDirectory = sync.OnceValue(func() string {
	start, _ := os.Getwd() // without one, paths stay as they are
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return start
})
