package discover

import (
	"fmt"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

// reach is what the roots in one directory among the inputs tell of the rest.
type reach struct {
	// governs says that they deploy files of the repository, or might.
	governs bool
	// unknown says that one cannot be fetched or decided, and may deploy anything.
	// broken says that one has a fault, and may be meant to.
	unknown, broken bool
	// brokenDirs are those of the kustomizations that broken ones have read.
	brokenDirs []string
	// consulted are the files with objects that they refer to.
	consulted map[string]bool
}

// markUnreached says of each unit that no root deploys why that is so.
func (s *survey) markUnreached() {
	kept := s.kept()
	disabled := s.disabled(kept)
	roots, reaches := s.roots(kept, disabled), map[string]*reach{}
	for _, u := range kept {
		if roots[u] {
			input := s.inputOf(u)
			if reaches[input] == nil {
				reaches[input] = &reach{consulted: map[string]bool{}}
			}
			u.root.each(func(n *node) { s.extend(reaches[input], n) })
		}
	}
	for _, u := range kept {
		u.unreached, u.maybe = "", false
		r := reaches[u.input]
		switch {
		case roots[u] || u.isGiven() || u.outline.ByHand || r == nil:
		case disabled[u] != "":
			u.unreached = fmt.Sprintf("its entry in %s is commented out", disabled[u])
		case !r.governs || r.consulted[u.real]:
		case u.outline.Partial:
			u.unreached = "it is a patch that no deployed kustomization lists"
		case r.unknown && !s.isBesideOverlay(u), slices.ContainsFunc(r.brokenDirs, func(dir string) bool { return tree.Within(dir, u.real) }):
		default:
			u.unreached, u.maybe = "no Argo CD or Flux root reaches it", r.broken && !u.root.any((*node).hasFailed)
		}
	}
}

// inputOf is the directory whose scan holds a unit, even one that is given.
func (s *survey) inputOf(u *unit) string {
	for _, input := range s.options.Inputs {
		if u.isGiven() && tree.Within(s.real(input), u.real) {
			return filepath.Clean(input)
		}
	}
	return u.input
}

func (s *survey) extend(r *reach, n *node) {
	home := s.real(n.unit.Home.Root)
	readsHome := slices.ContainsFunc(n.reads, func(path string) bool { return tree.Within(home, path) })
	r.governs = r.governs || (n.parent != nil && readsHome)
	deploys := n.unit.deploys
	if n.parent != nil {
		deploys = n.outline.Deploys
	}
	for _, app := range n.apps {
		for _, file := range app.Consults {
			r.consulted[s.real(file)] = true
		}
		switch unreachable := source.Unreachable(app.Err) != ""; {
		case !deploys || app.DeclaresNothing || !app.Incomplete():
		case app.Err != nil && !unreachable:
			r.governs, r.broken = true, true
			for _, path := range n.reads {
				if filepath.Base(path) == "kustomization.yaml" && len(app.Objects) == 0 && filepath.Dir(path) != home {
					r.brokenDirs = append(r.brokenDirs, filepath.Dir(path))
				}
			}
		case len(app.Objects) == 0 && (!readsHome || !unreachable):
			// An overlay that only lacks a remote base has shown all that it reads.
			r.governs, r.unknown = true, true
		}
	}
}

// disabled maps each unit that a kustomization names only in a comment to that file.
func (s *survey) disabled(units []*unit) map[*unit]string {
	entries, found := map[string]string{}, map[*unit]string{}
	for _, u := range s.units {
		for _, path := range u.outline.Disabled {
			entries[s.real(path)] = u.Path
		}
	}
	for _, u := range units {
		for path := u.real; len(entries) > 0 && path != filepath.Dir(path) && found[u] == ""; path = filepath.Dir(path) {
			found[u] = entries[path]
		}
		// A root that is applied by hand may be left out of the overlay that it deploys.
		if by := s.real(found[u]); found[u] != "" && slices.ContainsFunc(s.reads[by], func(n *node) bool { return n.unit == u }) {
			delete(found, u)
		}
	}
	return found
}

// isBesideOverlay reports whether a file lies beside a kustomization, which does
// not list it.
func (s *survey) isBesideOverlay(u *unit) bool {
	return u.is(source.KindManifests) && !u.isGiven() && !u.declares() && s.overlayDirs[u.dir()]
}

// orphans returns the units that only failed apps have read, none of which is
// deployed. They may be whole by themselves.
func (s *survey) orphans() []*unit {
	before := slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return !s.isPart(u) })
	for _, u := range s.units {
		if u.unreached != "" {
			u.root.each(func(n *node) { n.void = n.hasFailed() && len(n.apps[0].Objects) == 0 })
		}
	}
	orphans := slices.DeleteFunc(before, s.isPart)
	for _, u := range orphans {
		u.orphan = true
	}
	return orphans
}
