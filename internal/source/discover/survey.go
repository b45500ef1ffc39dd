package discover

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

// survey is one load. It renders units and all that they declare, a turn at a
// time, so that the outcome does not depend on timing.
type survey struct {
	*Loader
	files *workspace.Files
	scan  *scan
	units []*unit
	pool  *source.Pool
	// overlayDirs are the real directories that hold a kustomization.
	overlayDirs map[string]bool
	// separate are the directories that are each a cluster.
	separate map[string]alternative

	// before is the load whose renderings are taken where none of changed is read.
	before     *survey
	changed    map[string]bool
	renderings map[any]*rendering

	// keeper is nil unless the cache is in use.
	keeper *keeper

	pending []*node
	// declared counts the declarations that have been made.
	declared atomic.Int64
	// reads and omits map a real path to the nodes whose apps read it, or leave it
	// out on purpose.
	reads, omits map[string][]*node

	mu          sync.Mutex
	done, total int
}

func (l *Loader) newSurvey(files *workspace.Files, before *survey) *survey {
	s := &survey{Loader: l, files: files, before: before, renderings: map[any]*rendering{}, reads: map[string][]*node{}, omits: map[string][]*node{}}
	if before != nil {
		s.changed, s.keeper = l.changes(before.files, files), before.keeper
	} else {
		s.keeper = l.newKeeper(files)
	}
	if before != nil && before.Loader == l {
		s.scan, s.separate = before.scan.again(files, s.changed), before.separate
	} else {
		s.scan = l.scan(files)
	}
	for i, c := range s.scan.candidates {
		s.units = append(s.units, &unit{candidate: c, position: i})
	}
	s.link()
	s.pool = source.NewPool(l.env, l.givenFor(s.placeUnits()))
	for _, u := range s.units {
		s.pool.Add(u.cluster, u.outline.Objects)
	}
	return s
}

// givenFor looks up each cluster's rules once, by its present and former names.
func (l *Loader) givenFor(former map[string][]string) func(string) *source.Given {
	return func(cluster string) *source.Given {
		names := append([]string{cluster}, former[cluster]...)
		given, _ := l.given.Get(fmt.Sprintf("%q", names), func() (*source.Given, error) {
			if l.options.Given == nil {
				return source.NewGiven(nil), nil
			}
			return l.options.Given(names), nil
		})
		return given
	}
}

func (s *survey) run(ctx context.Context) {
	for _, u := range s.units {
		s.enqueue(u)
	}
	s.drain(ctx)
	s.markUnreached()
	if orphans := s.orphans(); len(orphans) > 0 {
		for _, u := range orphans {
			s.enqueue(u)
		}
		s.drain(ctx)
		s.markUnreached()
	}
}

func (s *survey) enqueue(u *unit) {
	if u.root != nil {
		u.root.replaced, u.root = true, nil
	}
	if turn, ok := u.turn(); ok {
		u.visited = map[[sha256.Size]byte]*node{}
		s.pending = append(s.pending, &node{unit: u, turn: turn})
	}
}

func (s *survey) drain(ctx context.Context) {
	for len(s.pending) > 0 && ctx.Err() == nil {
		batch := s.nextBatch()
		s.progress(len(batch), "")
		inParallel(batch, func(n *node) {
			n.rendering = s.render(ctx, n)
			s.progress(0, n.String())
		})
		for _, n := range batch {
			// All fail once they have made too much together, since which of them came
			// first depends on timing.
			if s.declared.Load() > source.MaxApps {
				n.rendering = n.failed(fmt.Errorf("there are more apps than the limit of %d", source.MaxApps))
			}
			s.adopt(n)
		}
	}
}

// nextBatch takes the pending nodes of the earliest turn, less those that have
// turned out to be part of something else.
func (s *survey) nextBatch() []*node {
	for _, n := range s.pending {
		if n.declaration != nil && n.outline.Ready != nil {
			if n.turn = n.outline.Turn; n.outline.Ready(s.pool) {
				n.turn = source.TurnFirst
			}
		}
		n.turn = max(n.turn, n.notBefore)
	}
	first := slices.MinFunc(s.pending, func(a, b *node) int { return int(a.turn - b.turn) }).turn
	var batch []*node
	isPart := map[*unit]bool{}
	s.pending = slices.DeleteFunc(s.pending, func(n *node) bool {
		if n.turn != first {
			return false
		}
		if _, known := isPart[n.unit]; !known {
			isPart[n.unit] = s.isPart(n.unit)
		}
		// The early turns go on, since what they read may show that the use is mutual.
		if !n.isReplaced() && (!isPart[n.unit] || (n.parent != nil && first < source.TurnReleases)) {
			batch = append(batch, n)
		}
		return true
	})
	return batch
}

// inParallel uses all cores, and a few workers more for those that wait on a server.
func inParallel[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 2)
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait()
}

// progress adds to the total, or tells of one finished piece of work.
func (s *survey) progress(more int, finished string) {
	if s.options.Progress == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total += more; finished != "" {
		s.done++
		s.options.Progress(s.done, s.total, finished)
	}
}
