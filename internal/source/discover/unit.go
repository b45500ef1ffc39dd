package discover

import (
	"crypto/sha256"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/source"
)

// unit is a candidate in one load.
type unit struct {
	*candidate
	position int
	// cluster is the candidate's, or the one that its place suggests. layout is the
	// NAME of Flux's clusters/NAME around it.
	cluster, layout string
	// named says that some kustomization names it, so it is likely a base.
	named bool
	// deploys says that it, or something that it names, can deploy other files.
	deploys bool

	// root is set once the unit has been rendered.
	root    *node
	visited map[[sha256.Size]byte]*node
	// orphan says that all that read it have failed, and are not deployed.
	orphan bool
	// unreached says why no root deploys it. With maybe, a broken one might.
	unreached string
	maybe     bool
}

func (u *unit) is(kind string) bool { return u.outline.Kind == kind }

// dir holds a file or a kustomization.
func (u *unit) dir() string { return filepath.Dir(u.real) }

// isGiven reports whether the command line or the config names it.
func (u *unit) isGiven() bool { return u.input == "" }

// standsAlone reports whether it is checked as given, even if an app reads it too.
func (u *unit) standsAlone() bool {
	return u.isGiven() && (u.is(source.KindChart) || (u.installed && u.is(source.KindOverlay)))
}

// mayTakeValues also holds for an input that cannot be read, whose own error says more.
func (u *unit) mayTakeValues() bool {
	return u.Direct && (u.is(source.KindChart) || (u.is(source.KindManifests) && !u.outline.Empty && len(u.outline.Objects) == 0))
}

func (u *unit) declares() bool { return u.outline.Turn == source.TurnRoots }

// turn is when the unit is rendered. It reports false for one that never is,
// since it makes sense only within a kustomization.
func (u *unit) turn() (source.Turn, bool) {
	switch overlay := u.is(source.KindOverlay); {
	case u.standsAlone(), overlay && u.deploys && !u.named && u.inClusters():
		return source.TurnFirst, true
	case u.environment:
		return source.TurnEnvironments, true
	case !u.isGiven() && ((overlay && u.outline.Partial) || (!overlay && u.named)):
		return 0, false
	case u.named:
		return max(u.outline.Turn, source.TurnBases), true
	}
	return u.outline.Turn, true
}

// link follows what kustomizations name, without building any.
func (s *survey) link() {
	byPath := map[string]*unit{}
	s.overlayDirs = map[string]bool{}
	for _, u := range s.units {
		if byPath[u.real] = u; u.is(source.KindOverlay) {
			byPath[u.dir()], s.overlayDirs[u.dir()] = u, true
		}
	}
	done := map[*unit]bool{}
	var visit func(*unit)
	visit = func(u *unit) {
		if done[u] {
			return
		}
		done[u], u.deploys = true, u.outline.Deploys
		for _, path := range u.outline.Names {
			if part := byPath[s.real(path)]; part != nil {
				visit(part)
				part.named, u.deploys = true, u.deploys || part.deploys
			}
		}
	}
	for _, u := range s.units {
		visit(u)
	}
}

// users lists the other units whose apps are made from u, or leave it out. What
// the command line names, and a file that declares apps, is never left out: a
// root Application often excludes its own file.
func (s *survey) users(u *unit) []*unit {
	if u.standsAlone() {
		return nil
	}
	claims := slices.Clip(s.reads[u.real])
	if !u.Direct && !u.declares() && !u.environment {
		claims = append(claims, s.omits[u.real]...)
		for dir := u.dir(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			claims = append(append(claims, s.reads[dir]...), s.omits[dir]...)
		}
	}
	return unitsOf(claims, u)
}

// unitsOf lists the units, other than one, of the nodes that still count.
func unitsOf(nodes []*node, but *unit) []*unit {
	var units []*unit
	for _, n := range nodes {
		if n.unit != but && !n.void && !n.isReplaced() {
			units = append(units, n.unit)
		}
	}
	return units
}

// isPart reports whether another unit uses u. Of those that use one another, the
// first stays.
func (s *survey) isPart(u *unit) bool {
	return slices.ContainsFunc(s.users(u), func(user *unit) bool {
		return u.root == nil || user.position < u.position || !slices.Contains(s.users(user), u)
	})
}

// kept lists the units that are checked by themselves.
func (s *survey) kept() []*unit {
	return slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return u.root == nil || s.isPart(u) })
}
