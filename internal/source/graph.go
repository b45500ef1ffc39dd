package source

import (
	"path/filepath"
	"slices"
	"sync"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Graph is the apps of a repository, who deploys each, and the files that each
// reads. It never changes, and is safe for concurrent use.
type Graph struct {
	// Apps are in a stable order. An app's DeployedBy leads towards its root.
	Apps []*App

	// readers maps a real path to the places in Apps of those that read it.
	readers func() map[string][]int
}

// NewGraph returns the graph of some apps.
func NewGraph(apps []*App) *Graph {
	return &Graph{Apps: apps, readers: sync.OnceValue(func() map[string][]int {
		readers, resolved := map[string][]int{}, map[string]string{}
		for i, app := range apps {
			for _, path := range slices.Concat(app.Reads, app.Consults) {
				if resolved[path] == "" {
					resolved[path] = tree.Real(path)
				}
				readers[resolved[path]] = append(readers[resolved[path]], i)
			}
		}
		return readers
	})}
}

// Readers lists the apps that are made from a file, or from a directory that
// holds it, such as a chart. What they deploy may change with them; see Below.
func (g *Graph) Readers(file string) []*App {
	var places []int
	for path := tree.Real(file); path != filepath.Dir(path); path = filepath.Dir(path) {
		places = append(places, g.readers()[path]...)
	}
	slices.Sort(places)
	var apps []*App
	for _, i := range slices.Compact(places) {
		apps = append(apps, g.Apps[i])
	}
	return apps
}

// Below lists some apps together with all that they deploy, at any depth.
func (g *Graph) Below(apps []*App) []*App {
	given := make(map[*App]bool, len(apps))
	for _, app := range apps {
		given[app] = true
	}
	return slices.DeleteFunc(slices.Clone(g.Apps), func(app *App) bool {
		for app != nil && !given[app] {
			app = app.DeployedBy
		}
		return app == nil
	})
}

// Incomplete reports whether the app, or a part of it, could not be rendered. Its
// Reads then hold what it would have read, as far as that can be told.
func (a *App) Incomplete() bool {
	return a.Err != nil || slices.ContainsFunc(a.Findings, func(f result.Finding) bool { return f.Severity == result.Undecided })
}
