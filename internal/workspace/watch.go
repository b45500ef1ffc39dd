package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Input is one thing that some work has looked at.
type Input struct {
	Aspect Aspect
	Path   string
}

// Aspect is what the work has learnt of a path.
type Aspect int

// The aspects.
const (
	// Content is a file's bytes.
	Content Aspect = iota
	// Presence is whether a path exists, what it is, and where it leads.
	Presence
	// Listing is the entries of a directory.
	Listing
	// GitRefs are the branches and tags of the work tree at a path.
	GitRefs
	// Server is an answer that may change: a range, a branch, or a failure. It has no path.
	Server
	// Unsteady is what no later run can check, such as the clock. It has no path.
	Unsteady
)

// watch is the inputs of one piece of work, and the shared pieces that it used.
type watch struct {
	mu     sync.Mutex
	inputs map[Input]bool
	parts  []*watch
}

// Watched returns the same files, which from now on list what is asked of them.
func (f *Files) Watched() *Files {
	return &Files{disk: f.disk, layers: f.layers, watch: &watch{inputs: map[Input]bool{}}}
}

// Shared returns the files for work whose outcome is remembered. All who take the
// outcome must pass those files to Use.
func (f *Files) Shared() *Files {
	if f.watch == nil {
		return f
	}
	return f.Watched()
}

// Use adds the inputs of shared work, also those that it has yet to look at.
func (f *Files) Use(shared *Files) {
	switch {
	case f.watch == nil:
	case shared.watch == nil:
		f.Note(Unsteady, "")
	default:
		f.watch.mu.Lock()
		defer f.watch.mu.Unlock()
		f.watch.parts = append(f.watch.parts, shared.watch)
	}
}

// Note adds an input. Read does so by itself; code that asks the disk, Git or a
// server in any other way must call it, or the cache will be wrong.
func (f *Files) Note(aspect Aspect, path string) {
	if f != nil && f.watch != nil {
		f.watch.mu.Lock()
		defer f.watch.mu.Unlock()
		f.watch.inputs[Input{aspect, path}] = true
	}
}

// Inputs lists in order all that watched files have noted.
func (f *Files) Inputs() []Input {
	all, seen := map[Input]bool{}, map[*watch]bool{}
	for queue := []*watch{f.watch}; len(queue) > 0; queue = queue[1:] {
		if w := queue[0]; !seen[w] {
			w.mu.Lock()
			maps.Copy(all, w.inputs)
			seen[w], queue = true, append(queue, w.parts...)
			w.mu.Unlock()
		}
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b Input) int { return cmp.Or(strings.Compare(a.Path, b.Path), int(a.Aspect-b.Aspect)) })
}
