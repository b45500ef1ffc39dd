package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source/helm"
)

// KeptApp is an app as the cache holds it: all that can be said of it without
// rendering anything.
type KeptApp struct {
	App      App
	Objects  manifest.Pack
	Failures []keptError
	Defined  helm.Defined
}

// keptError is one of an app's errors.
type keptError struct {
	Text string
	// Host is what Unreachable says of it.
	Host string
	// Origin and Cause are those of the Failure in it, if there is one.
	Origin *result.Origin
	Cause  string
}

func (e keptError) Error() string { return e.Text }

func (e keptError) Unwrap() error {
	if e.Origin == nil {
		return nil
	}
	return &Failure{Origin: *e.Origin, Cause: errors.New(e.Cause)}
}

// Keep returns the app for the cache.
func (a *App) Keep() KeptApp {
	k := KeptApp{App: *a, Objects: manifest.NewPack(a.Objects), Defined: a.defined()}
	for _, err := range Failures(a.Err) {
		kept := keptError{Text: err.Error(), Host: Unreachable(err)}
		if failure, ok := errors.AsType[*Failure](err); ok {
			kept.Origin, kept.Cause = &failure.Origin, failure.Cause.Error()
		}
		k.Failures = append(k.Failures, kept)
	}
	return k
}

// remainder is what an app from the cache, and each copy of it, can get on demand.
type remainder struct {
	mu      sync.Mutex
	render  func() *App
	objects []*manifest.Object
	defined helm.Defined
}

// Restore returns the app. render makes it anew, once, and is called only for Complete.
func (k KeptApp) Restore(render func() *App) *App {
	a := &k.App
	a.Findings, a.Assumptions = slices.Clone(a.Findings), slices.Clone(a.Assumptions)
	a.Objects = k.Objects.Unpack()
	a.remainder = &remainder{render: render, objects: a.Objects, defined: k.Defined}
	for _, err := range k.Failures {
		a.Err = errors.Join(a.Err, err)
	}
	return a
}

// Complete gives an app from the cache, and those that deploy it, what only a render
// can give. It reports false if that fails, as when a download has been deleted. It is
// safe for concurrent use.
func (a *App) Complete() bool {
	if a == nil {
		return true
	}
	above, r := a.DeployedBy.Complete(), a.remainder
	if r == nil {
		return above
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if whole := r.render(); !a.completed && len(whole.Objects) == len(r.objects) {
		a.Release, a.ObjectApply, a.ValuesWriters, a.PatchWriters = whole.Release, whole.ObjectApply, whole.ValuesWriters, whole.PatchWriters
		a.Overlays, a.Variables = rekeyed(whole.Overlays, whole.Objects, r.objects), rekeyed(whole.Variables, whole.Objects, r.objects)
		a.completed = true
	}
	return above && a.completed
}

// ErrStale is for an app that cannot be completed.
var ErrStale = errors.New("it no longer renders as the cache has it; run again with --no-cache")

// rekeyed moves what is known of some objects to their equals.
func rekeyed[V any](known map[*manifest.Object]V, from, to []*manifest.Object) map[*manifest.Object]V {
	moved := map[*manifest.Object]V{}
	for i := range from {
		if value, ok := known[from[i]]; ok {
			moved[to[i]] = value
		}
	}
	return moved
}

func (a *App) defined() helm.Defined {
	switch {
	case a.remainder != nil:
		return a.remainder.defined
	case a.Release != nil:
		return a.Release.Defined()
	}
	return nil
}

// CRDs returns those definitions in the crds directory of the app's chart that are
// installed, and that may be of one of some kinds.
func (a *App) CRDs(kinds map[string]bool) ([]*manifest.Object, error) {
	if a.SkipsCRDs || !a.defined().AnyOf(kinds) {
		return nil, nil
	}
	if !a.Complete() {
		return nil, ErrStale
	}
	crds, err := a.Release.CRDs(kinds)
	if err != nil {
		return nil, fmt.Errorf("read chart %q: %w", a.Release.Chart.Name(), err)
	}
	return crds, nil
}

// Fingerprint is a digest of all that a render can learn from the declaration,
// apart from how to edit it.
func (d *Declared) Fingerprint(env *Env) string {
	objects, prefixes := []*manifest.Object{d.Object}, []fieldpath.Path{}
	for _, text := range d.Texts {
		objects, prefixes = append(objects, text.Object), append(prefixes, text.Prefix)
	}
	key := cache.NewKey("declared").Add(d.Cluster, d.Home.Root, d.Home.Remote, fmt.Sprint(d.Home.Guessed, d.KeepsNulls(env)))
	return key.AddValue(manifest.Fingerprint(objects...)).AddValue(prefixes).Sum()
}

// Complete returns the declaration as the complete form of its app makes it.
func (d *Declared) Complete() *Declared {
	if d.partial == nil {
		return d
	}
	d.by.Complete()
	return d.by.Declare(d.partial, d.Home)
}

// AddTo adds to a key all that makes the app what it is, and reports whether that is known.
func (a *App) AddTo(key *cache.Key) bool {
	facts := *a
	facts.Reads = nil // Inputs covers them, wherever the repository lies.
	key.Add(a.Inputs, strconv.FormatBool(a.Err != nil)).AddValue(facts)
	return a.Inputs != ""
}
