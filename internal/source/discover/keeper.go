package discover

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

// keeper holds renderings in the cache. Each takes two entries. The first is found
// by what is rendered, and lists the inputs that this had last time. The second is
// found by their present state too, and holds the apps.
//
// Paths are stored relative to the repository, so that a copy of it, as --since
// makes, has the same entries. A nil keeper holds nothing.
type keeper struct {
	store *cache.Store
	files *workspace.Files
	// settings is a digest of the options, and root the real path of the repository.
	settings, root string
	// hidden is what no entry may hold.
	hidden    string
	downloads func() string
	states    memo.Map[workspace.Input, string]
	setups    memo.Map[string, []string]

	mu    sync.Mutex
	fresh map[*rendering]*node
}

// inputs is the first entry.
type inputs struct {
	Files     []workspace.Input
	Questions []source.Question
}

// keptRendering is the second.
type keptRendering struct {
	Apps         []source.KeptApp
	Reads        []string
	Fingerprints []string
}

func (l *Loader) newKeeper(files *workspace.Files) *keeper {
	o := l.options
	if !o.Keep {
		return nil
	}
	k := &keeper{store: o.Fetch.Results, files: files, root: o.root(), hidden: o.HiddenRoot(), fresh: map[*rendering]*node{}}
	k.settings = cache.NewKey("apps").Add(k.portable(l.real(".")), l.env.Namespace, o.KubeVersion, fmt.Sprint(o.ServerSide, o.HelmVersion)).
		AddValue(o.APIVersions).AddValue(o.Checkouts).AddValue(o.chartFlags()).Sum()
	k.downloads = sync.OnceValue(func() string {
		key := cache.NewKey("downloads")
		if o.Fetch.AddDownloads(key); !o.Fetch.Offline {
			return ""
		}
		return key.Sum()
	})
	return k
}

// name is the key of the first entry.
func (k *keeper) name(n *node) *cache.Key {
	home := n.unit.Home
	setup, _ := k.setups.Get(home.Root, func() ([]string, error) { return source.GitSetup(home.Root), nil })
	key := cache.NewKey("rendering").Add(k.settings).AddValue(setup)
	if n.declaration != nil {
		return key.Add(n.fingerprint())
	}
	return key.Add(fmt.Sprintf("%#v", n.id()), n.unit.outline.Kind, fmt.Sprint(home.Guessed))
}

// withState adds to a key the state of some files, and what a pool has said. It
// reports false if no run can tell whether they have changed.
func (k *keeper) withState(key *cache.Key, files []workspace.Input, pool *source.Pool) bool {
	for _, in := range files {
		state, _ := k.states.Get(in, func() (string, error) { return k.stateOf(in.Aspect, k.local(in.Path)), nil })
		if state == "" {
			return false
		}
		key.Add(state)
	}
	pool.AddAnswers(key)
	return true
}

// restore returns a node's rendering from the cache, or nil.
func (k *keeper) restore(ctx context.Context, s *survey, n *node, pool *source.Pool) *rendering {
	if k == nil || n.isPlain() {
		return nil
	}
	var had inputs
	key := k.name(n)
	if !k.store.Get(key, &had) {
		return nil
	}
	for _, q := range had.Questions {
		pool.Ask(q)
	}
	if !k.withState(key, had.Files, pool) {
		return nil
	}
	kept, _ := cache.Once(k.store, key, func() (kept *keptRendering, _ error) {
		if !k.store.Get(key, &kept) {
			return nil, fs.ErrNotExist
		}
		return kept, nil
	})
	if kept == nil {
		return nil
	}
	whole := sync.OnceValue(func() *rendering { return s.renderAnew(ctx, n, pool.For(n.asker())) })
	var apps []*source.App
	for i, one := range kept.Apps {
		app := one.Restore(func() *source.App {
			if i >= len(whole().apps) {
				return &source.App{}
			}
			return whole().apps[i]
		})
		app.Inputs, app.Reads = key.Sum()+strconv.Itoa(i), each(app.Reads, k.local)
		apps = append(apps, app)
	}
	r := &rendering{pool: pool, reads: each(kept.Reads, k.local)}
	s.take(apps, n.unit.Home, r)
	for i, d := range r.declarations {
		d.fingerprint = func() string { return kept.Fingerprints[i] }
	}
	return r
}

// isPlain reports whether the scan has already read all that the node holds.
func (n *node) isPlain() bool { return n.declaration == nil && n.unit.is(source.KindManifests) }

// note remembers a rendering that was made anew.
func (k *keeper) note(n *node, r *rendering) {
	if k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.fresh[r] = n
	}
}

// keep stores the renderings that were made anew, and gives their apps their Inputs.
// It comes last, since a chart that many share goes on reading its dependencies.
func (k *keeper) keep(s *survey) {
	if k == nil || s.env.Charts.PassedLimit() {
		return
	}
	inParallel(slices.Collect(maps.Keys(k.fresh)), func(r *rendering) { k.keepOne(k.fresh[r], r) })
	clear(k.fresh)
}

func (k *keeper) keepOne(n *node, r *rendering) {
	var had inputs
	for _, in := range r.files.Inputs() {
		had.Files = append(had.Files, workspace.Input{Aspect: in.Aspect, Path: k.portable(in.Path)})
	}
	// The order must not depend on where the repository lies.
	slices.SortStableFunc(had.Files, func(a, b workspace.Input) int { return strings.Compare(a.Path, b.Path) })
	for _, a := range r.pool.Answers() {
		had.Questions = append(had.Questions, a.Question)
	}
	key := k.name(n)
	if slices.ContainsFunc(r.apps, func(a *source.App) bool { return a.Release != nil && a.Release.ReadsClock }) || !k.withState(key, had.Files, r.pool) {
		return
	}
	for i, app := range r.apps {
		app.Inputs = key.Sum() + strconv.Itoa(i)
	}
	// What an ApplicationSet generates is no object of its app, and is quickly made.
	if n.isPlain() || slices.ContainsFunc(r.apps, func(a *source.App) bool { return len(a.Generates) > 0 }) {
		return
	}
	kept := keptRendering{Reads: each(r.reads, k.portable)}
	for _, app := range r.apps {
		one := app.Keep()
		one.App.Reads = each(app.Reads, k.portable)
		kept.Apps = append(kept.Apps, one)
	}
	for _, d := range r.declarations {
		kept.Fingerprints = append(kept.Fingerprints, d.fingerprint())
	}
	k.store.Put(k.name(n), had)
	k.store.PutWithout(key, kept, k.hidden)
}

func each(paths []string, change func(string) string) (changed []string) {
	for _, path := range paths {
		changed = append(changed, change(path))
	}
	return changed
}
