package source

import (
	"context"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/tree"
)

// Source is one way of describing apps, such as a chart or an Application.
// Discover holds the list of them. A source must be safe for concurrent use.
type Source interface {
	// Recognise reports whether the target is one of its own, and tells what it can
	// without rendering it.
	Recognise(t Target) (Outline, bool)
	// Render returns the target's apps, at least one. Each lists the files that it
	// read, even after an error, and has the writers that change its values. What it
	// needs of other objects comes from the pool.
	Render(ctx context.Context, t Target, pool *Pool) []*App
}

// Target is something that may be an app: a path, or an object of another app.
type Target struct {
	// Declared is the object. When it is set, the other fields are not.
	Declared *Declared

	Path  string
	IsDir bool
	// Home is the repository around the path.
	Home tree.Tree
	// Direct says that the command line names it.
	Direct  bool
	Cluster string
	Install Install
}

// Install is how a path is installed from outside the repository.
type Install struct {
	// Values are files of chart values, the strongest last.
	Values                 []string
	ReleaseName, Namespace string
}

// Outline is what a source tells of a target without rendering it.
type Outline struct {
	// Kind is for App.Kind.
	Kind string
	// Path, if set, replaces the target's as what users are shown.
	Path string
	Turn Turn
	// Ready, if set, lets it go first once the pool holds all that it refers to.
	Ready func(*Pool) bool

	// Names are paths that it would read, and Disabled those that it names only in
	// comments.
	Names, Disabled []string
	// Objects are those that a file spells out.
	Objects []*manifest.Object
	// Environments map the name of each cluster that a chart of apps is meant for
	// to its values file.
	Environments map[string]string

	// Deploys says that it holds, or is, something that can deploy other files of
	// the repository.
	Deploys bool
	// ByHand says that it is run from outside the cluster, whatever else deploys.
	ByHand bool
	// Empty says that it holds nothing to check.
	Empty bool
	// Template says that it is text for a template engine, and no manifest as it stands.
	Template bool
	// Partial says that it only completes something else, as a patch does.
	Partial bool
	// NeedsValues says that a chart's defaults have blanks to fill in.
	NeedsValues bool
	// SyncsItself says that it is usual for it to be among what it deploys.
	SyncsItself bool
	// Volatile says that it may read a file which does not exist yet.
	Volatile bool
}

// Turn orders rendering. What can be made from other things goes before them, so
// that they need not be rendered alone, and what refers to objects by name goes
// after what deploys those.
type Turn int

// The turns.
const (
	TurnFirst Turn = iota
	// TurnRoots is for files that declare apps.
	TurnRoots
	// TurnWaiting is for a declaration that another one may yet supply with objects.
	TurnWaiting
	TurnEnvironments
	TurnOverlays
	// TurnControllers is for a release that may install the controller of the others.
	TurnControllers
	// TurnReleases is for a declaration that any overlay may supply with values.
	TurnReleases
	TurnCharts
	// TurnBases is for what a kustomization names, but no build has read.
	TurnBases
	TurnFiles
)
