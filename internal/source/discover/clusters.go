package discover

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// alternative is what is known of a directory that makes the same workload or app
// as another, so that no one cluster can hold both.
type alternative struct {
	// cluster is its name, or nothing if it stays in the cluster without one. former
	// is the name that it had when names were spelled as on the command line, and
	// what is not deployed counted too.
	cluster, former string
	note            string
}

// steps is a unit's path within its repository.
func (u *unit) steps() []string {
	return strings.Split(within(u.Home.Root, u.Path), "/")
}

func within(dir, path string) string {
	dir, _ = filepath.Abs(dir)
	abs, _ := filepath.Abs(path)
	if below, err := filepath.Rel(dir, abs); err == nil && filepath.IsLocal(below) {
		path = below
	}
	return filepath.ToSlash(path)
}

// inClusters follows Flux's layout, in which clusters/NAME is what the cluster of
// that name is bootstrapped from.
func (u *unit) inClusters() bool { return u.clustersEntry() != "" }

func (u *unit) clustersEntry() string {
	if !strings.Contains(u.real, "clusters") {
		return ""
	}
	steps := u.steps()
	if i := slices.Index(steps, "clusters"); i >= 0 && i+2 < len(steps) {
		return steps[i+1]
	}
	return ""
}

// nameOf names a directory by its place in the repository, so that the name does
// not depend on how the input was spelled. Outside a Git work tree, only a directory
// of clusters shows that the one input is the whole repository.
func (l *Loader) nameOf(u *unit, dir string) string {
	if name := within(u.Home.Root, dir); name != "." && (!u.Home.Guessed || (l.top != "" && u.inClusters())) {
		return name
	}
	return filepath.ToSlash(filepath.Clean(dir))
}

// placeUnits gives each unit its cluster, and returns the names that each cluster
// had before.
func (s *survey) placeUnits() (former map[string][]string) {
	ofFlux := map[string]bool{}
	for _, u := range s.units {
		if u.declares() && slices.ContainsFunc(u.outline.Objects, isOfFlux) {
			ofFlux[u.clustersEntry()] = true
		}
	}
	for _, u := range s.units {
		if name := u.clustersEntry(); ofFlux[name] {
			u.layout = name
		}
	}
	if s.separate == nil {
		s.separate = s.likelyClusters()
	}
	former = map[string][]string{}
	for _, u := range s.units {
		u.cluster = cmp.Or(u.Cluster, u.layout, s.alternativeOf(u).cluster)
		if was := s.formerCluster(u); was != u.cluster && !slices.Contains(former[u.cluster], was) {
			former[u.cluster] = append(former[u.cluster], was)
		}
	}
	return former
}

func isOfFlux(o *manifest.Object) bool { return Declares(o) && strings.Contains(o.Group(), "fluxcd.") }

func (s *survey) formerCluster(u *unit) string {
	if u.installed && u.Cluster != "" {
		return u.Cluster
	}
	return cmp.Or(u.layout, s.alternativeOf(u).former)
}

func (u *unit) mayBeAlternative() bool {
	return u.Cluster == "" && u.layout == "" && (u.is(source.KindManifests) || u.is(source.KindOverlay))
}

func (s *survey) alternativeOf(u *unit) alternative {
	if !u.mayBeAlternative() {
		return alternative{}
	}
	return s.separate[filepath.Dir(u.Path)]
}

// likelyClusters guesses what settleClusters will find, to save a second pass.
func (s *survey) likelyClusters() map[string]alternative {
	likely := map[string]alternative{}
	for _, u := range s.units {
		if dir := filepath.Dir(u.Path); u.mayBeAlternative() && u.deploys && !u.named && u.is(source.KindOverlay) && u.inClusters() {
			likely[dir] = alternative{cluster: s.nameOf(u, dir), former: filepath.ToSlash(dir)}
		}
	}
	return likely
}

// settleClusters finds the directories that are alternatives. It reports whether
// any unit was rendered in another cluster than it now has.
func (s *survey) settleClusters() bool {
	all := slices.DeleteFunc(s.kept(), func(u *unit) bool { return !u.mayBeAlternative() })
	ofAll := clashes(all)
	ofDeployed := clashes(slices.DeleteFunc(slices.Clone(all), func(u *unit) bool { return u.unreached != "" }))
	deployed, found := map[string]bool{}, map[string]alternative{}
	for _, u := range all {
		deployed[filepath.Dir(u.Path)] = deployed[filepath.Dir(u.Path)] || u.unreached == ""
	}
	for _, u := range all {
		// What lies at the top is shared by all.
		dir := filepath.Dir(u.Path)
		if ofAll[dir] == "" || dir == "." {
			continue
		}
		a := alternative{former: filepath.ToSlash(dir), note: ofDeployed[dir]}
		if (a.note != "" || !deployed[dir]) && (s.top == "" || dir != filepath.Clean(s.top)) {
			a.cluster = s.nameOf(u, dir)
		}
		found[dir] = a
	}
	before := s.separate
	s.separate = found
	return !maps.EqualFunc(before, found, func(a, b alternative) bool { return a.cluster == b.cluster && a.former == b.former })
}

// clashes maps the directories that make the same workload or app as another to a
// note that says so.
func clashes(units []*unit) map[string]string {
	makers, found, note := map[result.Ref]string{}, map[string]string{}, ""
	for _, u := range units {
		dir := filepath.Dir(u.Path)
		for _, app := range u.root.apps {
			for _, object := range app.Objects {
				if !source.IsWorkload(object) && !Declares(object) {
					continue
				}
				ref := object.InNamespace(app.Namespace).Ref()
				if other := cmp.Or(makers[ref], dir); other != dir && object.GetName() != "" {
					note = cmp.Or(note, fmt.Sprintf("%s and %s both make %s; each such directory is checked as a cluster, without the others' rules", filepath.ToSlash(other), filepath.ToSlash(dir), ref))
					found[other], found[dir] = note, note
				}
				makers[ref] = dir
			}
		}
	}
	return found
}
