package discover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// collection is the apps of a load, as copies that the caller may change.
type collection struct {
	*survey
	list []*source.App
	// plain is the one app of all plain files in a cluster and namespace.
	plain map[[2]string]*source.App
	seen  map[[sha256.Size]byte][]*source.App
}

// apps lists the apps of the units that stay, those that are deployed first, and
// each declaration's only once.
func (s *survey) apps() []*source.App {
	c := &collection{survey: s, plain: map[[2]string]*source.App{}, seen: map[[sha256.Size]byte][]*source.App{}}
	kept := s.kept()
	for _, deployed := range []bool{true, false} {
		for _, u := range kept {
			if deployed == (u.unreached == "") {
				c.addBelow(u.root, c.addUnit(u))
			}
		}
	}
	c.shareLooseRules(kept)
	c.noteTemplates(kept)
	for _, remark := range s.scan.remarks {
		c.list = append(c.list, new(*remark))
	}
	return c.list
}

// addUnit returns what stands for each of the unit's own apps, which may be nil.
func (c *collection) addUnit(u *unit) []*source.App {
	apps := c.copies(u.root)
	deploysItself := u.root.any((*node).holdsItsUnit)
	for i, app := range apps {
		key := [2]string{app.Cluster, app.Namespace}
		switch all := c.plain[key]; {
		case (deploysItself && app.Err == nil) || (u.outline.Empty && len(app.Findings) == 0):
			apps[i] = nil
		case c.isBesideOverlay(u) && u.unreached == "" && app.NotDeployed == "":
			if apps[i] = nil; len(app.Objects) > 0 {
				app.Objects, app.NotDeployed = nil, "the kustomization beside it does not list it"
				app.Assumptions = []string{fmt.Sprintf("%s is not checked, since %s", u.Path, app.NotDeployed)}
				c.list = append(c.list, app)
			}
		case u.is(source.KindManifests) && u.unreached != "" && len(app.Objects) > 0 && len(app.Objects) == len(u.root.children):
			apps[i] = nil // The apps that it declares stand for it.
		case !u.is(source.KindManifests) || app.Err != nil || app.NotDeployed != "":
			c.list = append(c.list, app)
		case all == nil:
			c.plain[key], c.list = app, append(c.list, app)
		default:
			all.Path, all.Reads, apps[i] = "", append(all.Reads, app.Reads...), all
			all.Objects, all.Findings = append(all.Objects, app.Objects...), append(all.Findings, app.Findings...)
			if all.Inputs != "" && app.Inputs != "" {
				all.Inputs = cache.NewKey("files").Add(all.Inputs, app.Inputs).Sum()
			} else {
				all.Inputs = ""
			}
		}
	}
	return apps
}

func (c *collection) addBelow(n *node, holders []*source.App) {
	for _, child := range n.children {
		if child.replaced || child.rendering == nil {
			continue
		}
		apps := c.seen[child.key]
		if len(apps) != len(child.apps) || child.parent.isCycle(child.declaration) {
			apps = c.copies(child)
			for _, app := range apps {
				app.DeployedBy = holders[child.holder]
			}
			c.seen[child.key], c.list = apps, append(c.list, apps...)
		}
		c.addBelow(child, apps)
	}
}

// copies returns a node's apps with their names, and with whether they are deployed.
func (c *collection) copies(n *node) []*source.App {
	u := n.unit
	apps := make([]*source.App, len(n.apps))
	for i, rendered := range n.apps {
		app := new(*rendered)
		app.Objects, app.Reads = slices.Clip(app.Objects), slices.Clip(app.Reads)
		app.Findings, app.Assumptions = slices.Clip(app.Findings), slices.Clip(app.Assumptions)
		app.Former = &result.Deployment{Cluster: app.Cluster, App: app.Name}
		if app.Cluster == u.cluster {
			app.Former.Cluster = c.formerCluster(u)
		}
		if note := c.alternativeOf(u).note; n.parent == nil && note != "" {
			app.Assumptions = append(app.Assumptions, note)
		}
		if n.parent == nil && !u.Direct && (u.is(source.KindChart) || u.is(source.KindOverlay)) {
			app.Name, app.Former.App = cmp.Or(u.Install.ReleaseName, c.nameOf(u, app.Path)), filepath.ToSlash(app.Path)
		}
		if u.unreached != "" {
			markNotDeployed(app, u)
		}
		apps[i] = app
	}
	return apps
}

// markNotDeployed leaves an app only what is whole in it.
func markNotDeployed(app *source.App, u *unit) {
	app.NotDeployed, app.MaybeDeployed = cmp.Or(app.NotDeployed, u.unreached), u.maybe && app.NotDeployed == ""
	if app.Err != nil {
		cause, _, _ := strings.Cut(app.Err.Error(), "\n")
		app.NotDeployed += "; by itself it fails: " + cause
	}
	app.Assumptions = nil
	app.Err, app.Findings, app.Objects = nil, nil, slices.DeleteFunc(slices.Clone(app.Objects), source.IsFragment)
}

func (c *collection) noteTemplates(kept []*unit) {
	const shown = 3
	var paths, notes []string
	for _, u := range kept {
		if u.outline.Template {
			paths, notes = append(paths, u.Path), append(notes, u.Path+" is not checked, since it is a template that no app reads")
		}
	}
	if len(paths) > shown {
		notes = []string{fmt.Sprintf("%d templates that no app reads are not checked, such as %s", len(paths), paths[0])}
	}
	if len(notes) > 0 {
		c.list = append(c.list, &source.App{Route: source.Manifests, Assumptions: notes})
	}
}

// shareLooseRules repeats the rules of the cluster without a name in each that only
// the layout of the repository suggests, since nothing says which they are for.
// Those are the rules in plain files, and for an environment all that are deployed.
func (c *collection) shareLooseRules(kept []*unit) {
	isEnvironment := map[string]bool{}
	for _, u := range kept {
		if u.cluster != "" {
			isEnvironment[u.cluster] = isEnvironment[u.cluster] || u.environment
		}
	}
	clusters := slices.Sorted(maps.Keys(isEnvironment))
	for _, app := range slices.Clone(c.list) {
		isPlain := app.Kind == source.KindManifests
		if app.Cluster != "" || len(clusters) == 0 || (app.NotDeployed != "" && !isPlain && app.Kind != source.KindOverlay) {
			continue
		}
		loose := slices.DeleteFunc(slices.Clone(app.Objects), func(o *manifest.Object) bool { return !rules.IsRule(o.GroupVersionKind().GroupKind()) })
		for _, cluster := range clusters {
			if len(loose) > 0 && (isPlain || isEnvironment[cluster]) {
				c.list = append(c.list, &source.App{
					Route: source.Manifests, Cluster: cluster, Namespace: app.Namespace, Objects: loose, NotDeployed: app.NotDeployed,
				})
			}
		}
	}
}
