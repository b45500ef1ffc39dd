package report

import (
	"cmp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
)

// htmlApp is one app in all the clusters that it is deployed to.
type htmlApp struct {
	Name, Clusters, Status            string
	Pods, Errors, Undecided, Warnings int

	clusters, statuses []string
}

// htmlApps counts each app's pods and findings. The app with most errors is first.
func htmlApps(r *result.Result) (troubled, others []*htmlApp) {
	var apps []*htmlApp
	byName := map[string]*htmlApp{}
	app := func(name, cluster string) *htmlApp {
		if byName[name] == nil {
			byName[name] = &htmlApp{Name: name}
			apps = append(apps, byName[name])
		}
		byName[name].clusters = append(byName[name].clusters, cluster)
		return byName[name]
	}
	for _, a := range r.Apps {
		row := app(a.Name, a.Cluster)
		row.statuses = append(row.statuses, string(a.Status))
	}
	for _, pod := range r.Pods {
		app(pod.App, pod.Cluster).Pods++
	}
	for _, e := range standing(r) {
		switch row := app(e.appAndCluster()); e.Severity {
		case result.Error:
			row.Errors++
		case result.Undecided:
			row.Undecided++
		case result.Warning:
			row.Warnings++
		}
	}
	if len(apps) < 2 {
		return nil, nil
	}
	slices.SortFunc(apps, func(a, b *htmlApp) int {
		return cmp.Or(b.Errors-a.Errors, b.Undecided-a.Undecided, b.Warnings-a.Warnings, strings.Compare(a.Name, b.Name))
	})
	for _, a := range apps {
		a.Clusters, a.Status = some(nonEmpty(a.clusters)), strings.Join(nonEmpty(a.statuses), ", ")
		if a.Errors+a.Undecided+a.Warnings > 0 {
			troubled = append(troubled, a)
		} else {
			others = append(others, a)
		}
	}
	return troubled, others
}
