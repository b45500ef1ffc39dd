// Package route writes changes where the user can keep them. In order of
// preference that is a chart value, a field or annotation in the user's own
// file, a Kustomize or Flux patch, and a profile for the webhook or the
// post-renderer.
//
// It only drafts, in memory; package proof decides what stands.
package route

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Router drafts changes to the apps of one check. It is not safe for concurrent use.
type Router struct {
	files    *workspace.Files
	out      string
	deployed Profiles
	charts   map[*source.App]*chart
	// left says why each place was given up.
	left map[appRoute][]string
}

// New returns a router that edits files, and puts new ones into out.
func New(files *workspace.Files, out string, deployed Profiles) *Router {
	return &Router{files: files, out: out, deployed: deployed, charts: map[*source.App]*chart{}, left: map[appRoute][]string{}}
}

// CheckOut refuses a directory for new files in which a chart would render them.
func CheckOut(out string, apps []*source.App) error {
	for _, app := range apps {
		if app.Release == nil {
			continue
		}
		for _, dir := range app.Release.Source.Dirs() {
			if tree.Within(tree.Real(filepath.Join(dir, "templates")), tree.Real(out)) {
				return fmt.Errorf("--out %q is among the templates of chart %s", out, app.Release.Chart.Name())
			}
		}
	}
	return nil
}

// CheckLinks refuses a directory for new files in which one of their names is a
// link out of the repository. Nobody has named what it leads to.
func CheckLinks(out string) error {
	root, _ := workspace.WorkTree(out)
	entries, _ := os.ReadDir(out) // it may not exist yet
	for _, entry := range entries {
		path := filepath.Join(out, entry.Name())
		if strings.HasPrefix(entry.Name(), "podtailor-") && tree.IsManifest(path) && workspace.LeadsOut(root, out, path) {
			return fmt.Errorf("read profiles %q: %w", path, workspace.ErrOutside)
		}
	}
	return nil
}

// Draft is the user's files with some parts written.
type Draft struct {
	Files *workspace.Files
	// Profiles are the deployed ones and the draft's own.
	Profiles Profiles
	// Ways has an entry for every part.
	Ways map[*Part]*Way
}

// Way is how one part is written.
type Way struct {
	// Route is empty when no route is left.
	Route      result.Route
	File, Path string
	// Passed says why better routes were not taken.
	Passed []string
	// Upstream is the change to ask of a chart's maintainers.
	Upstream string
	// Spills are further places that the same chart value controls.
	Spills []Write
	// ByNull says that null removes a default of the chart.
	ByNull bool
	// Doubt is the likely reason, should the change not reach its pod.
	Doubt string

	// removed are the user's values that it takes out.
	removed []fieldpath.Path
	// place is the position of its writer among the app's.
	place int
}

func (w *Way) pass(why string) {
	if why != "" && !slices.Contains(w.Passed, why) {
		w.Passed = append(w.Passed, why)
	}
}

// Draft writes each part by its best route that is not closed.
func (r *Router) Draft(ctx context.Context, parts []*Part) (*Draft, error) {
	d := &Draft{Files: r.files, Profiles: r.deployed, Ways: map[*Part]*Way{}}
	for _, p := range parts {
		d.Ways[p] = &Way{}
		d.Ways[p].pass(p.unset)
	}
	// Fields go first, while their lines are still those that were read.
	d.writeFields(d.open(parts, result.RouteField, isEditable))
	if err := r.writeValues(ctx, d, d.open(parts, result.RouteValue, isRendered)); err != nil {
		return nil, err
	}
	r.writePatches(d, d.open(parts, result.RoutePatch, func(p *Part) bool { return len(p.Writes) > 0 && p.App.CanPatch() }))
	for _, p := range parts {
		if p.App.Release == nil && len(p.Writes) > 0 && !isEditable(p) && !p.App.CanPatch() {
			d.Ways[p].pass(fmt.Sprintf("%s is not in a file of yours that can be edited", p.Writes[0].Object.Ref()))
		}
	}
	return d, r.writeProfiles(d, parts)
}

// open lists the parts that still need a route, and can take this one.
func (d *Draft) open(parts []*Part, route result.Route, can func(*Part) bool) []*Part {
	return slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool {
		if d.Ways[p].Route != "" || !can(p) {
			return true
		}
		why, closed := p.closed[route]
		d.Ways[p].pass(why)
		return closed
	})
}

// Finder returns the one Finder of an app's release.
func (r *Router) Finder(app *source.App) *setting.Finder { return r.chart(app).finder }

// grouped divides items by a key, in the order in which the keys first come.
func grouped[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	position := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := position[k]; !known {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], item)
	}
	return groups
}
