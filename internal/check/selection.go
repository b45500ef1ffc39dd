package check

import (
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/waiver"
)

// Selection narrows a run to the apps and clusters that match its patterns, in
// which * stands for any text. The others still add their rules and use up quota.
type Selection struct {
	Apps, Clusters []string
	// OrAnyCluster drops Clusters if they match none.
	OrAnyCluster bool
}

// clusterNames maps each cluster to its name and then its former names.
type clusterNames map[string][]string

func namesOf(apps []*source.App) (clusterNames, map[result.Deployment]result.Deployment) {
	names, former := clusterNames{}, map[result.Deployment]result.Deployment{}
	for _, app := range apps {
		if names[app.Cluster] == nil {
			names[app.Cluster] = []string{app.Cluster}
		}
		if now := (result.Deployment{Cluster: app.Cluster, App: app.Name}); app.Former != nil && *app.Former != now {
			former[now] = *app.Former
			if app.Former.Cluster != app.Cluster && !slices.Contains(names[app.Cluster], app.Former.Cluster) {
				names[app.Cluster] = append(names[app.Cluster], app.Former.Cluster)
				former[result.Deployment{Cluster: app.Cluster}] = result.Deployment{Cluster: app.Former.Cluster}
			}
		}
	}
	return names, former
}

// apply returns the selected apps. A pattern that matches nothing is an error of
// the run, since it must not pass for a clean result.
func (s Selection) apply(run *Run, apps []*source.App) []*source.App {
	if len(s.Apps)+len(s.Clusters) == 0 {
		return apps
	}
	all := slices.DeleteFunc(slices.Clone(apps), func(app *source.App) bool { return app.Kind == "" })
	selected, problems := narrow(all, "--cluster", s.Clusters, func(app *source.App) string { return shownCluster(app.Cluster) })
	if len(selected) == 0 && s.OrAnyCluster {
		selected, problems = all, nil
	}
	if len(selected) > 0 {
		var more []string
		selected, more = narrow(selected, "--app", s.Apps, shownName)
		problems = append(problems, more...)
	}
	run.Result.Errors, run.Result.Narrowed = problems, true
	if failed := len(slices.DeleteFunc(all, func(app *source.App) bool { return app.Err == nil || slices.Contains(selected, app) })); failed > 0 {
		run.Result.Assumptions = append(run.Result.Assumptions, fmt.Sprintf("of the apps outside the selection, %d cannot be rendered; any rules and pods in them are not counted", failed))
	}
	return selected
}

func shownCluster(name string) string {
	if name == "" {
		return "in-cluster"
	}
	return name
}

func narrow(apps []*source.App, flag string, patterns []string, name func(*source.App) string) (kept []*source.App, problems []string) {
	if len(patterns) == 0 {
		return apps, nil
	}
	matched := make([]bool, len(apps))
	for _, pattern := range patterns {
		matches, found := waiver.Pattern(pattern), false
		for i, app := range apps {
			if matches(name(app)) {
				matched[i], found = true, true
			}
		}
		if !found {
			problems = append(problems, fmt.Sprintf("%s %q matches none of these: %s", flag, pattern, someNames(apps, name)))
		}
	}
	for i, app := range apps {
		if matched[i] {
			kept = append(kept, app)
		}
	}
	return kept, problems
}

func someNames(apps []*source.App, name func(*source.App) string) string {
	const shown = 12
	var names []string
	for _, app := range apps {
		names = append(names, name(app))
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(names, ", ")
}
