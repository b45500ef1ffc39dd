package source

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Pool holds the objects that declarations refer to, such as a HelmRepository or
// the ConfigMap with a release's values. It must not be added to while it is read.
//
// A pool remembers what it was asked, so that a later load can tell whether the
// answers have changed.
type Pool struct {
	*contents
	mu        sync.Mutex
	questions []func(*contents) bool
	answers   []*manifest.Object
}

type contents struct {
	index
	env   *Env
	given func(cluster string) *Given
}

// Given is what the rules tell of one cluster.
type Given struct {
	index
	// APIVersions add to those of the run, and KubeVersion replaces its own.
	APIVersions []string
	KubeVersion string
}

// NewGiven takes the objects that a cluster already holds.
func NewGiven(objects []*manifest.Object) *Given {
	g := &Given{}
	g.add(pooled{}, objects)
	return g
}

// ServesApps reports whether it holds anything that an app could be rendered with,
// such as a controller or a ConfigMap of values.
func (g *Given) ServesApps() bool { return len(g.byName) > 0 }

// NewPool returns a pool that holds only what is given for each cluster.
func NewPool(env *Env, given func(cluster string) *Given) *Pool {
	return &Pool{contents: &contents{env: env, given: given}}
}

// Fresh returns the same pool with nothing asked of it yet.
func (p *Pool) Fresh() *Pool { return &Pool{contents: p.contents} }

// Detach returns the objects that the pool handed out, and a test of whether
// another pool would give the same answers.
func (p *Pool) Detach() ([]*manifest.Object, func(*Pool) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	questions := slices.Clone(p.questions)
	return slices.Clone(p.answers), func(other *Pool) bool {
		return !slices.ContainsFunc(questions, func(same func(*contents) bool) bool { return !same(other.contents) })
	}
}

func (p *Pool) asked(same func(*contents) bool, answers ...*manifest.Object) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.questions, p.answers = append(p.questions, same), append(p.answers, answers...)
}

// Settings are those of a release in a cluster, if its route states no versions
// of its own.
func (p *Pool) Settings(cluster, name, namespace string) helm.Settings {
	given := p.given(cluster)
	return helm.Settings{
		Name: name, Namespace: namespace, Major: p.env.HelmVersion,
		KubeVersion: cmp.Or(given.KubeVersion, p.env.KubeVersion), APIVersions: slices.Concat(p.env.APIVersions, given.APIVersions),
	}
}

// Add takes in objects as files spell them. An overlay may yet change them, so
// one that names no namespace counts in any.
func (p *Pool) Add(cluster string, objects []*manifest.Object) {
	p.add(pooled{cluster: cluster}, objects)
}

// Deploy takes in objects as an app deploys them.
func (p *Pool) Deploy(app *App) {
	p.add(pooled{cluster: app.Cluster, namespace: app.Namespace, by: app}, app.Objects)
}

// Find returns the object that a declaration refers to, or nil.
func (p *Pool) Find(d *Declared, kind, namespace, name string) *manifest.Object {
	found := p.find(d, kind, namespace, name).Object
	same := func(c *contents) bool { return c.find(d, kind, namespace, name).Object == found }
	if found == nil {
		p.asked(same)
	} else {
		p.asked(same, found)
	}
	return found
}

// Deployed reports whether what Find returns is in its final form.
func (p *Pool) Deployed(d *Declared, kind, namespace, name string) bool {
	return p.find(d, kind, namespace, name).by != nil
}

// All lists the objects of a kind in a cluster, the strongest last. Of Secrets,
// ConfigMaps and Deployments, it lists only those of the controllers.
func (p *Pool) All(cluster, kind string) []*manifest.Object {
	found := p.all(cluster, kind)
	p.asked(func(c *contents) bool { return slices.Equal(c.all(cluster, kind), found) })
	return found
}

func (c *contents) all(cluster, kind string) []*manifest.Object {
	var general, own []*manifest.Object
	for _, entry := range slices.Concat(c.given(cluster).byKind[kind], c.byKind[kind]) {
		switch entry.cluster {
		case "":
			general = append(general, entry.Object)
		case cluster:
			own = append(own, entry.Object)
		}
	}
	return append(general, own...)
}

// find takes a stand-in among the rules for what is missing or encrypted.
func (c *contents) find(d *Declared, kind, namespace, name string) pooled {
	given := c.given(d.Cluster).byName[poolKey{kind, name}]
	best := nearest(d, namespace, slices.Concat(given, c.byName[poolKey{kind, name}]))
	if standIn := nearest(d, namespace, given); standIn.Object != nil && best.Object.Object["sops"] != nil {
		return standIn
	}
	return best
}

// nearest chooses among objects of one name, since each environment in a
// repository may have its own. Among equals, the last added wins.
func nearest(d *Declared, namespace string, entries []pooled) pooled {
	var best pooled
	bestRank, dir := 0, filepath.Dir(d.Origin.File)
	for _, entry := range entries {
		if (entry.namespace != namespace && entry.namespace != "") || (entry.cluster != d.Cluster && entry.cluster != "") {
			continue
		}
		beside := entry.dir == dir
		rank := 0
		for _, holds := range []bool{
			(entry.by != nil && entry.by == d.by) || (beside && entry.by == nil && d.by != nil && d.by.Kind == KindManifests),
			entry.cluster == d.Cluster,
			entry.by != nil,
			beside,
			entry.namespace == namespace,
		} {
			if rank *= 2; holds {
				rank++
			}
		}
		if rank >= bestRank {
			best, bestRank = entry, rank
		}
	}
	return best
}

type index struct {
	byName map[poolKey][]pooled
	byKind map[string][]pooled
}

type poolKey struct{ kind, name string }

type pooled struct {
	*manifest.Object
	cluster, namespace, dir string
	// by is the app that deploys the object, if one is known to.
	by *App
}

func (x *index) add(where pooled, objects []*manifest.Object) {
	if x.byName == nil {
		x.byName, x.byKind = map[poolKey][]pooled{}, map[string][]pooled{}
	}
	for _, object := range objects {
		key := poolKey{object.GetKind(), object.GetName()}
		byName, byKind := indexed(object)
		if !byName && !byKind {
			continue
		}
		entry := where
		entry.Object, entry.namespace, entry.dir = object, cmp.Or(object.GetNamespace(), where.namespace), filepath.Dir(object.Origin.File)
		if x.byName[key] = append(x.byName[key], entry); byKind {
			x.byKind[key.kind] = append(x.byKind[key.kind], entry)
		}
	}
}

// indexed tells whether a declaration can ask for an object by its name, and with
// all of its kind.
func indexed(object *manifest.Object) (byName, byKind bool) {
	switch object.GetKind() {
	case "ConfigMap":
		return true, object.GetName() == "argocd-cm"
	case "Secret":
		return true, String(object, "metadata", "labels", "argocd.argoproj.io/secret-type") != ""
	case "Deployment":
		// These are the controllers that render charts.
		return false, strings.HasSuffix(object.GetName(), "helm-controller") || strings.HasSuffix(object.GetName(), "repo-server")
	}
	ofFlux := strings.HasSuffix(object.Group(), ".fluxcd.io") || object.Group() == "fluxcd.controlplane.io"
	return ofFlux, ofFlux
}
