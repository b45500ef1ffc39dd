// Package propose makes a first config from the apps of a repository.
package propose

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/config"
	"podtailor.dev/podtailor/internal/source"
)

// Proposal is a config whose paths are relative to its directory.
type Proposal struct {
	Apps []config.App
	// Exclude are directories of test data or scaffolds.
	Exclude []string
	// Clusters are those that apps are deployed to, and NeedValues the charts that do
	// not render with their defaults. Only the user knows what these need.
	Clusters, NeedValues []string
}

// sample matches the names of directories that hold nothing for a real cluster.
var sample = regexp.MustCompile(`^(?i:tests|testdata|test-data|fixtures?|e2e|examples?|samples?|starters?|scaffolds?|skeletons?|docs?)$`)

// For proposes a config for the apps that a scan of dir found.
func For(dir string, apps []*source.App) (*Proposal, error) {
	if len(apps) == 1 && apps[0].Err != nil && apps[0].Path == dir && apps[0].Kind == source.KindManifests {
		return nil, apps[0].Err
	}
	p := &Proposal{}
	below := func(path string) string {
		name, _ := filepath.Rel(dir, path)
		return filepath.ToSlash(name)
	}
	for _, app := range apps {
		fails := app.Err != nil && source.Unreachable(app.Err) == ""
		if samples := samplesAround(below(rootOf(app).Path)); fails && samples != "" {
			p.Exclude = append(p.Exclude, samples)
		}
	}
	for _, app := range apps {
		path := below(app.Path)
		if slices.Contains(p.Exclude, samplesAround(below(rootOf(app).Path))) || app.NotDeployed != "" || app.Kind == "" {
			continue
		}
		if app.Cluster != "" {
			p.Clusters = append(p.Clusters, app.Cluster)
		}
		switch {
		case app.Kind != source.KindChart:
		case app.Origin.File != "" && app.Cluster != "":
			p.Apps = append(p.Apps, config.App{Path: path, Values: []string{below(app.Origin.File)}, Cluster: app.Cluster})
		case app.Err != nil && source.Unreachable(app.Err) == "":
			p.NeedValues = append(p.NeedValues, path)
		}
	}
	for _, list := range []*[]string{&p.Exclude, &p.Clusters, &p.NeedValues} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return p, nil
}

func rootOf(app *source.App) *source.App {
	for app.DeployedBy != nil {
		app = app.DeployedBy
	}
	return app
}

// samplesAround returns a pattern for the outermost directory of samples that holds
// a path, or nothing.
func samplesAround(path string) string {
	steps := strings.Split(path, "/")
	i := slices.IndexFunc(steps[:len(steps)-1], sample.MatchString)
	if i < 0 {
		return ""
	}
	return "/" + strings.Join(steps[:i+1], "/") + "/"
}

// YAML is the config's file. What only the user can fill in stands in comments.
func (p *Proposal) YAML() []byte {
	out := []byte("version: 1\ninputs: [.]\n")
	add := func(format string, texts ...string) {
		args := make([]any, len(texts))
		for i, text := range texts {
			args[i] = scalar(text)
		}
		out = fmt.Appendf(out, format+"\n", args...)
	}
	if len(p.Exclude) > 0 {
		add("\n# Test data and scaffolds that do not render.\nexclude:")
	}
	for _, pattern := range p.Exclude {
		add("- %s", pattern)
	}
	if len(p.Apps) > 0 {
		add("\n# What is installed from outside the repository.\napps:")
	} else if len(p.NeedValues) > 0 {
		add("\n# These charts do not render with their defaults. Say how each is installed.\n# apps:")
	}
	for _, app := range p.Apps {
		add("- {path: %s, values: [%s], cluster: %s}", app.Path, app.Values[0], app.Cluster)
	}
	for _, path := range p.NeedValues {
		add("# - {path: %s, values: [YOUR-VALUES.yaml]}", path)
	}
	add("\n# Without rules, only those among the apps count. `podtailor snapshot` saves a cluster's.\n# rules: [rules]")
	if len(p.Clusters) > 0 {
		add("# clusters:")
	}
	for _, name := range p.Clusters {
		add("#   %s: {rules: [%s]}", name, "rules/"+strings.Trim(notInFileName.ReplaceAllString(name, "-"), "-")+".yaml")
	}
	return out
}

var (
	notInFileName = regexp.MustCompile(`[^\w.]+`)
	plain         = regexp.MustCompile(`^[A-Za-z/][\w./-]*$`)
	keyword       = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// scalar quotes text unless YAML reads it as it stands.
func scalar(text string) string {
	if plain.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
