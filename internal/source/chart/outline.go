// Package chart is the source for a chart that no object declares: one that the
// command line or the config names, or that lies in a directory.
package chart

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Source implements source.Source.
type Source struct {
	Env   *source.Env
	Flags Flags
}

// Recognise implements source.Source.
func (s *Source) Recognise(t source.Target) (source.Outline, bool) {
	o := source.Outline{Kind: source.KindChart, Path: path(t), Turn: source.TurnCharts}
	if t.Direct {
		o.Turn, o.Volatile = source.TurnFirst, len(s.Flags.ValueFiles) == 0 || s.Flags.Kept != ""
	}
	switch {
	case t.Declared != nil:
		return o, false
	case s.isRemote(t):
		o.Path = fetch.Redact(t.Path)
		return o, true
	case !t.IsDir && o.Path == t.Path:
		isArchive := strings.HasSuffix(t.Path, ".tgz") || strings.HasSuffix(t.Path, ".tar.gz")
		return o, t.Direct && isArchive && tree.Tree{}.Has(t.Path)
	case !helm.IsChart(home(t), o.Path):
		return o, false
	}
	if o.Deploys = source.IsChartOfApps(home(t), o.Path); o.Deploys {
		o.Environments, o.NeedsValues = environments(o.Path), hasBlanks(home(t), o.Path)
	}
	return o, true
}

// path is the chart's, also when the command line names its Chart.yaml.
func path(t source.Target) string {
	if t.Direct && filepath.Base(t.Path) == "Chart.yaml" {
		return filepath.Dir(t.Path)
	}
	return t.Path
}

func home(t source.Target) tree.Tree {
	if t.Direct && (t.Home.Guessed || t.Home.Check(t.Path) != nil) {
		// There is no repository to keep it in, so it reads as it does for helm.
		return tree.Tree{Files: t.Home.Files}
	}
	return t.Home
}

func (s *Source) isRemote(t source.Target) bool {
	if !t.Direct || t.Path == workspace.Stdin || (fetch.IsURL(t.Path) && tree.IsManifest(t.Path)) {
		return false
	}
	alias, _, _ := strings.Cut(t.Path, "/")
	return s.Flags.Repo != "" || strings.Contains(t.Path, "://") || (!(tree.Tree{}).Has(t.Path) && s.Env.Client.Knows(alias))
}

var environmentFile = regexp.MustCompile(`^values-(.+)\.ya?ml$`)

func environments(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if m := environmentFile.FindStringSubmatch(entry.Name()); m != nil && !entry.IsDir() {
			files[m[1]] = filepath.Join(dir, entry.Name())
		}
	}
	return files
}

// hasBlanks reports whether a chart has no defaults, or one at the top that is empty.
func hasBlanks(t tree.Tree, dir string) bool {
	data, _ := t.Read(filepath.Join(dir, "values.yaml"))
	values, err := helm.ParseValues(data)
	isBlank := func(value any) bool { return value == nil || value == "" }
	return err == nil && (len(values) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(values)), isBlank))
}
