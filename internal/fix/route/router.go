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
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/secret"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

// Options say where a Router may write, and what.
type Options struct {
	// Out is the directory for new files, and Deployed the profiles that are already there.
	Out      string
	Deployed Profiles
	// Routes are those that may be taken. With none, all may.
	Routes []result.Route
	Scope  Scope
	// Apps are all that were checked, and Secrets what no file may gain.
	Apps    []*source.App
	Secrets secret.Set
}

// Router drafts changes to the apps of one check. It is not safe for concurrent use.
type Router struct {
	Options
	// ReadElsewhere, when set, reports whether an app that is not being fixed reads a file.
	ReadElsewhere func(file string) bool

	files     *workspace.Files
	charts    map[*source.App]*chart
	byChart   map[string][]*source.App
	templates setting.Templates
	encrypted memo.Map[string, bool]
	retreats  map[destination]retreat
	// ownValues holds the charts' values.yaml files that must stay as they are.
	ownValues map[string]bool
}

// New returns a router that edits files.
func New(files *workspace.Files, o Options) *Router {
	return &Router{Options: o, files: files, charts: map[*source.App]*chart{}, retreats: map[destination]retreat{}, ownValues: map[string]bool{}}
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

	// written are the writes so far, by their files' real paths.
	written map[string][]source.Write
}

// Way is how one part is written.
type Way struct {
	// Route is empty when no route is left.
	Route      result.Route
	File, Path string
	// Writes are the edits to files that make it, with those of the parts that go to
	// the same place. A profile has none.
	Writes []source.Write
	// Passed says why better routes were not taken.
	Passed []string
	// AlsoChanges names the apps outside the inputs that change with it.
	AlsoChanges []string
	// Upstream is the change to ask of a chart's maintainers.
	Upstream string
	// Spills are further places that the same chart value controls.
	Spills []Write
	// ByNull says that null removes a default of the chart.
	ByNull bool
	// Doubt is the likely reason, should the change not reach its pod.
	Doubt string

	request *request
}

// Fix describes the way, without what it is for.
func (w *Way) Fix() result.Fix {
	fix := result.Fix{Route: w.Route, File: w.File, Path: w.Path, AlsoChanges: w.AlsoChanges, Notes: slices.Clone(w.Passed)}
	for _, write := range w.Writes {
		if file := write.At.File; file != w.File && !slices.Contains(fix.OtherFiles, file) {
			fix.OtherFiles = append(fix.OtherFiles, file)
		}
	}
	return fix
}

func (w *Way) pass(why string) {
	if why != "" && !slices.Contains(w.Passed, why) {
		w.Passed = append(w.Passed, why)
	}
}

// Draft writes each part by its best route that is not closed.
func (r *Router) Draft(ctx context.Context, parts []*Part) (*Draft, error) {
	d := &Draft{Files: r.files, Profiles: r.Deployed, Ways: map[*Part]*Way{}, written: map[string][]source.Write{}}
	for _, p := range parts {
		d.Ways[p] = &Way{}
		d.Ways[p].pass(p.unset)
	}
	if err := r.writeObjects(ctx, d, result.RouteField, r.open(d, parts, result.RouteField, isEditable)); err != nil {
		return nil, err
	}
	if err := r.writeValues(ctx, d, r.open(d, parts, result.RouteValue, isRendered)); err != nil {
		return nil, err
	}
	if err := r.writeObjects(ctx, d, result.RoutePatch, r.open(d, parts, result.RoutePatch, isPatchable)); err != nil {
		return nil, err
	}
	for _, p := range parts {
		if p.App.Release == nil && len(p.Writes) > 0 && !isEditable(p) && !p.App.CanPatch() {
			d.Ways[p].pass(fmt.Sprintf("%s is not in a file of yours that can be edited", p.Writes[0].Object.Ref()))
		}
	}
	return d, r.writeProfiles(d, parts)
}

// open lists the parts that still need a route, and can take this one.
func (r *Router) open(d *Draft, parts []*Part, route result.Route, can func(*Part) bool) []*Part {
	return slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool {
		if d.Ways[p].Route != "" || !can(p) {
			return true
		}
		why, closed := r.closed(p, route)
		d.Ways[p].pass(why)
		return closed
	})
}

// closed says why a part may not take a route.
func (r *Router) closed(p *Part, route result.Route) (why string, closed bool) {
	if why, closed := p.closed[route]; closed || len(r.Routes) == 0 {
		return why, closed
	}
	if route == result.RouteField && slices.Contains(p.Writes[0].Path, fieldpath.Step{Key: "annotations"}) {
		route = result.RouteAnnotation
	}
	if slices.Contains(r.Routes, route) {
		return "", false
	}
	return fmt.Sprintf("--routes leaves out the %s route", route), true
}

// Finder returns the one Finder of an app's release.
func (r *Router) Finder(app *source.App) *setting.Finder { return r.chart(app).finder }
