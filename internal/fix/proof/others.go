package proof

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// harmToOthers compares the apps of the work tree that are not being fixed. None may
// change, but for one that reads a file which the user named and which has no
// other place for its edit; the fix then says so.
func (t *trial) harmToOthers(ctx context.Context) ([]*harm, error) {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(t.writes().inFile)), t.mayHaveReaders) {
		return nil, nil
	}
	known, err := t.others()
	if err != nil || len(known.outside.Apps) == 0 {
		return nil, err
	}
	graph, err := t.Checker.WorkTree(ctx, t.draft.Files)
	if err != nil {
		return nil, err
	}
	var harms []*harm
	twins := appTwins(known.all, graph.Apps)
	for _, app := range known.outside.Apps {
		for _, h := range t.changes(ctx, app, twins, nil) {
			suspects := t.suspects(h)
			if len(suspects) == 0 || slices.ContainsFunc(suspects, func(s suspect) bool {
				return !t.isNamed(s) || t.Router.CanNarrow(ctx, s.way, []source.Write{s.write})
			}) {
				h.text += ", which is not among the inputs"
				harms = append(harms, h)
				continue
			}
			for _, s := range suspects {
				s.way.AlsoChanges = result.Distinct(append(s.way.AlsoChanges, cmp.Or(nameOf(app), app.Path)))
			}
		}
	}
	return harms, nil
}

// mayHaveReaders is false for a new file outside the inputs and their work trees.
func (t *trial) mayHaveReaders(file string) bool {
	if t.Router.Scope.KnowsReaders(file) {
		return true
	}
	_, err := t.Files.Read(file)
	return !errors.Is(err, fs.ErrNotExist)
}

// others are the apps of the work tree before any edit, and those of them that are not being fixed.
type others struct {
	all     []*source.App
	outside *source.Graph
}

// findOthers has the prover load the work tree when it is first needed.
func (p *Prover) findOthers(ctx context.Context) {
	p.others = sync.OnceValues(func() (others, error) {
		p.Progress("finding who else reads the edited files")
		graph, err := p.Checker.WorkTree(ctx, p.Files)
		if err != nil {
			return others{}, err
		}
		return others{graph.Apps, source.NewGraph(p.outsideSelection(graph.Apps))}, nil
	})
	p.Router.ReadElsewhere = func(file string) bool {
		known, err := p.others() // a trial reports the error
		return err != nil || len(known.outside.Readers(file)) > 0
	}
}

// isNamed reports whether the user asked for this very file to be fixed: by -f, or as
// a plain manifest among inputs of which no app is left out.
func (t *trial) isNamed(s suspect) bool {
	o, files := t.Checker.Options().Inputs, t.draft.Files
	same := func(path string) bool { return files.Real(path) == files.Real(s.write.At.File) }
	if t.Before.Result.Narrowed {
		return false
	}
	root := s.part.App
	for root.DeployedBy != nil {
		root = root.DeployedBy
	}
	return slices.ContainsFunc(o.ValueFiles, same) || slices.ContainsFunc(o.Inputs, same) ||
		root == s.part.App && root.Kind == source.KindManifests && t.Router.Scope.Holds(s.write.At.File)
}

// appID tells apps apart from one load to the next. The lines of their declarations may move.
type appID struct {
	kind, name, cluster, path, file string
}

// appTwins finds each app of one load in a later one.
func appTwins(before, after []*source.App) map[*source.App]*source.App {
	id := func(app *source.App) appID {
		id := appID{app.Kind, app.Name, app.Cluster, app.Path, ""}
		if app.DeployedBy != nil {
			id.file = app.Origin.File
		}
		return id
	}
	twins, free := map[*source.App]*source.App{}, map[appID][]*source.App{}
	for _, app := range after {
		free[id(app)] = append(free[id(app)], app)
	}
	for _, app := range before {
		if same := free[id(app)]; len(same) > 0 {
			twins[app], free[id(app)] = same[0], same[1:]
		}
	}
	return twins
}

// outsideSelection lists the apps of the work tree that are none of those being fixed.
// Loose manifests are no app, since nothing is known to deploy them.
func (p *Prover) outsideSelection(all []*source.App) []*source.App {
	clusters, selected := map[string]bool{}, map[appID][]*source.App{}
	for _, app := range all {
		clusters[app.Cluster] = true
	}
	for _, app := range p.Before.Apps {
		selected[p.placeOf(app)] = append(selected[p.placeOf(app)], app)
	}
	return slices.DeleteFunc(slices.Clone(all), func(app *source.App) bool {
		if app.DeployedBy == nil && (app.Kind == source.KindManifests || app.Kind == "") {
			return true
		}
		return slices.ContainsFunc(slices.Concat(selected[p.placeOf(app)], selected[p.madeOf(app)]), func(own *source.App) bool {
			if own.Cluster != "" && clusters[own.Cluster] {
				return own.Cluster == app.Cluster
			}
			return p.sameWayDown(own, app)
		})
	})
}

// placeOf is where an app is declared, or else what it is made of.
func (p *Prover) placeOf(app *source.App) appID {
	if app.DeployedBy == nil {
		return p.madeOf(app)
	}
	return appID{kind: app.Kind, name: app.Name, file: p.Files.Real(app.Origin.File)}
}

// madeOf is the overlay, or the chart and the values files, that an app is made of. An
// overlay that the user names is the same app as the Kustomization that deploys it.
func (p *Prover) madeOf(app *source.App) appID {
	if app.OverlayDir != "" {
		return appID{path: p.Files.Real(app.OverlayDir)}
	}
	var paths []string
	for _, path := range app.Reads {
		if app.Release != nil {
			paths = append(paths, p.Files.Real(path))
		}
	}
	if len(paths) == 0 {
		return appID{kind: app.Kind, name: app.Name, path: app.Path}
	}
	return appID{path: strings.Join(slices.Compact(slices.Sorted(slices.Values(paths))), "\n")}
}

// sameWayDown reports whether an app of the work tree is reached through the root of
// one that is being fixed.
func (p *Prover) sameWayDown(own, app *source.App) bool {
	for ; own.DeployedBy != nil; own, app = own.DeployedBy, app.DeployedBy {
		if app.DeployedBy == nil || p.placeOf(own) != p.placeOf(app) {
			return false
		}
	}
	// Several Applications may deploy one chart, each with values of its own.
	return own.Kind == source.KindManifests || p.madeOf(own) == p.madeOf(app) && (own.OverlayDir != "" || app.DeployedBy == nil)
}
