package discover

import (
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

// roots returns the units that someone applies to a cluster so that it deploys the
// rest. No file says which those are, so it is each that declares apps, unless
// something speaks against it.
func (s *survey) roots(kept []*unit, disabled map[*unit]string) map[*unit]bool {
	roots := map[*unit]bool{}
	for _, u := range kept {
		declares := len(u.root.declarations) > 0 || (u.deploys && u.root.hasFailed())
		if u.layout != "" || declares {
			roots[u] = u.isGiven() || (disabled[u] == "" && !u.orphan && !u.outline.Partial)
		}
	}
	for _, speaksAgainst := range []func(map[*unit]bool) func(*unit) bool{s.outsideClusters, s.leftOutOfOverlay, lacksValues, s.deployedOtherwise} {
		test, against := speaksAgainst(roots), []*unit{}
		for u, isRoot := range roots {
			if isRoot && !u.isGiven() && test(u) {
				against = append(against, u)
			}
		}
		for _, u := range against {
			roots[u] = false
		}
	}
	return roots
}

// outsideClusters holds for Flux's objects elsewhere, if Flux starts in clusters/.
func (s *survey) outsideClusters(roots map[*unit]bool) func(*unit) bool {
	starts := map[*unit]bool{}
	for _, u := range s.units {
		if u.deploys && u.inClusters() {
			for _, start := range append(s.users(u), u) {
				starts[start] = roots[start] && slices.ContainsFunc(start.root.declarations, (*declaration).isOfFlux)
			}
		}
	}
	inUse := false
	for _, isStart := range starts {
		inUse = inUse || isStart
	}
	return func(u *unit) bool {
		all := u.root.declarations
		return inUse && !starts[u] && !u.inClusters() && !u.environment && !slices.ContainsFunc(all, func(d *declaration) bool { return !d.isOfFlux() })
	}
}

func (d *declaration) isOfFlux() bool { return isOfFlux(d.declared.Object) }

// leftOutOfOverlay holds for what lies in the directory of an overlay that another
// root deploys, and that does not list it.
func (s *survey) leftOutOfOverlay(roots map[*unit]bool) func(*unit) bool {
	deployers := map[string][]*unit{}
	for _, overlay := range s.units {
		if !overlay.is(source.KindOverlay) {
			continue
		}
		for _, n := range s.reads[overlay.real] {
			// Where one root lies, so may others.
			sharesPlace := tree.Within(overlay.dir(), n.unit.real) && !n.unit.root.any((*node).holdsItsUnit)
			if n.parent != nil && roots[n.unit] && !n.isReplaced() && !sharesPlace && overlay.dir() != s.real(overlay.Home.Root) {
				deployers[overlay.dir()] = append(deployers[overlay.dir()], n.unit)
			}
		}
	}
	return func(u *unit) bool {
		for dir := u.dir(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if len(deployers[dir]) > 0 {
				return !slices.Contains(deployers[dir], u)
			}
		}
		return false
	}
}

// lacksValues holds for a chart of apps that fails with its blank defaults, if
// there is a root that does not.
func lacksValues(roots map[*unit]bool) func(*unit) bool {
	lacks := func(u *unit) bool {
		return u.outline.NeedsValues && !u.environment && !u.isGiven() && u.root.any(func(n *node) bool {
			return slices.ContainsFunc(n.apps, func(app *source.App) bool { return app.Err != nil && source.Unreachable(app.Err) == "" })
		})
	}
	for u, isRoot := range roots {
		if isRoot && !lacks(u) {
			return lacks
		}
	}
	return func(*unit) bool { return false }
}

// deployedOtherwise holds for an environment of a chart that another root deploys
// with other values.
func (s *survey) deployedOtherwise(roots map[*unit]bool) func(*unit) bool {
	return func(u *unit) bool {
		return u.environment && slices.ContainsFunc(s.reads[s.real(u.Path)], func(n *node) bool {
			return n.parent != nil && roots[n.unit] && n.unit.Path != u.Path
		})
	}
}

func (n *node) hasFailed() bool {
	return slices.ContainsFunc(n.apps, func(app *source.App) bool { return app.Err != nil })
}
