package source

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/helm"
)

// Pool holds the objects that declarations refer to, such as a HelmRepository or
// the ConfigMap with a release's values. It must not be added to while it is read.
//
// A pool remembers what it was asked, so that a later load or run can tell whether
// the answers have changed.
type Pool struct {
	*contents
	// asker is the app that holds the declaration which is rendered with the pool.
	asker *App
	// size is how many entries count. Those that come later are not seen.
	size int

	mu    sync.Mutex
	asked []Answer
}

type contents struct {
	index
	env   *Env
	given func(cluster string) *Given
}

// Question is what a pool can be asked: for one object, for all of a kind if it
// has no Name, or for a cluster's versions if it has no Kind either.
type Question struct {
	Cluster, Kind, Namespace, Name string
	// Dir is that of the declaration that asks, and Own says that its app is the asker.
	Dir string
	Own bool
}

// Answer is what a pool said.
type Answer struct {
	Question
	Objects []*manifest.Object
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
	return &Pool{contents: &contents{env: env, given: given}, size: math.MaxInt}
}

// For returns the pool as it stands, with nothing asked of it yet, for rendering a
// declaration or, if that is nil, a path.
func (p *Pool) For(d *Declared) *Pool {
	view := &Pool{contents: p.contents, size: min(p.size, p.count)}
	if d != nil {
		view.asker = d.by
	}
	return view
}

// Answers lists what the pool has said so far.
func (p *Pool) Answers() []Answer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

// Ask answers a question.
func (p *Pool) Ask(q Question) (found []*manifest.Object) {
	var by *App
	if q.Own {
		by = p.asker
	}
	if q.Name == "" && q.Dir == "" {
		found = p.all(q.Cluster, q.Kind)
	} else if one := p.find(q, by); one.Object != nil {
		found = []*manifest.Object{one.Object}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = append(p.asked, Answer{q, found})
	return found
}

// AddAnswers adds to a key all that the pool has said.
func (p *Pool) AddAnswers(key *cache.Key) {
	for _, a := range p.Answers() {
		given := p.given(a.Cluster)
		key.AddValue(a.Question).Add(given.KubeVersion).AddValue(given.APIVersions)
		for _, o := range a.Objects {
			sum, _ := p.env.fingerprints.Get(o, func() (string, error) { return cache.NewKey("object").AddValue(manifest.Fingerprint(o)).Sum(), nil })
			key.Add(sum)
		}
	}
}

// Settings are those of a release in a cluster, if its route states no versions
// of its own.
func (p *Pool) Settings(cluster, name, namespace string) helm.Settings {
	p.Ask(Question{Cluster: cluster})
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
	if found := p.Ask(p.about(d, kind, namespace, name)); found != nil {
		return found[0]
	}
	return nil
}

func (p *Pool) about(d *Declared, kind, namespace, name string) Question {
	return Question{d.Cluster, kind, namespace, name, filepath.Dir(d.Origin.File), d.by == p.asker}
}

// Deployed reports whether what Find returns is in its final form.
func (p *Pool) Deployed(d *Declared, kind, namespace, name string) bool {
	return p.find(p.about(d, kind, namespace, name), d.by).by != nil
}

// All lists the objects of a kind in a cluster, the strongest last. Of Secrets,
// ConfigMaps and Deployments, it lists only those of the controllers.
func (p *Pool) All(cluster, kind string) []*manifest.Object {
	return slices.Clone(p.Ask(Question{Cluster: cluster, Kind: kind}))
}

func (p *Pool) all(cluster, kind string) []*manifest.Object {
	var general, own []*manifest.Object
	for _, entry := range slices.Concat(p.given(cluster).byKind[kind], p.seen(p.byKind[kind])) {
		switch entry.cluster {
		case "":
			general = append(general, entry.Object)
		case cluster:
			own = append(own, entry.Object)
		}
	}
	return append(general, own...)
}

func (p *Pool) seen(entries []pooled) []pooled {
	n, _ := slices.BinarySearchFunc(entries, p.size, func(e pooled, size int) int { return cmp.Compare(e.position, size) })
	return entries[:n]
}

// find takes a stand-in among the rules for what is missing or encrypted. by holds
// the declaration that asks.
func (p *Pool) find(q Question, by *App) pooled {
	key := poolKey{q.Kind, q.Name}
	given := p.given(q.Cluster).byName[key]
	best := nearest(q, by, slices.Concat(given, p.seen(p.byName[key])))
	if standIn := nearest(q, by, given); standIn.Object != nil && best.Object.Object["sops"] != nil {
		return standIn
	}
	return best
}

// nearest chooses among objects of one name, since each environment in a
// repository may have its own. Among equals, the last added wins.
func nearest(q Question, by *App, entries []pooled) pooled {
	var best pooled
	bestRank := 0
	for _, entry := range entries {
		if (entry.namespace != q.Namespace && entry.namespace != "") || (entry.cluster != q.Cluster && entry.cluster != "") {
			continue
		}
		beside := entry.dir == q.Dir
		rank := 0
		for _, holds := range []bool{
			(entry.by != nil && entry.by == by) || (beside && entry.by == nil && by != nil && by.Kind == KindManifests),
			entry.cluster == q.Cluster,
			entry.by != nil,
			beside,
			entry.namespace == q.Namespace,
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
	count  int
}

type poolKey struct{ kind, name string }

type pooled struct {
	*manifest.Object
	cluster, namespace, dir string
	// by is the app that deploys the object, if one is known to.
	by       *App
	position int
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
		entry.position, x.count = x.count, x.count+1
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
