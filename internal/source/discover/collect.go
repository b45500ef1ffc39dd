package discover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
)

// apps lists the apps of the units that stay, each declaration's only once.
func (s *survey) apps() []*source.App {
	var kept []*unit
	overlayDirs := map[string]bool{}
	for _, u := range s.units {
		if u.kind == overlay {
			overlayDirs[filepath.Dir(u.real)] = true
		}
		if u.root != nil && !u.dropped {
			kept = append(kept, u)
		}
	}
	separateAlternatives(kept)
	var apps []*source.App
	plain := map[string]*source.App{}
	seen := map[[sha256.Size]byte]bool{}
	for _, u := range kept {
		for _, app := range u.root.apps {
			switch {
			case s.deploysItself(u) && app.Err == nil:
			case u.kind == manifestFile && !u.direct && !u.declares() && overlayDirs[filepath.Dir(u.real)]:
				if len(u.objects) > 0 {
					apps = append(apps, &source.App{Route: source.Kustomize, Cluster: u.cluster, Namespace: app.Namespace,
						Assumptions: []string{fmt.Sprintf("%s is not checked, since the kustomization beside it does not list it", u.path)}})
				}
			case u.kind != manifestFile || app.Err != nil:
				apps = append(apps, app)
			case plain[app.Cluster] == nil:
				app.Objects = slices.Clone(app.Objects)
				plain[app.Cluster], apps = app, append(apps, app)
			default:
				all := plain[app.Cluster]
				all.Path = ""
				all.Objects, all.Findings = append(all.Objects, app.Objects...), append(all.Findings, app.Findings...)
			}
		}
		u.root.each(func(n *node) {
			if n.declared != nil && !seen[n.key] {
				seen[n.key], apps = true, append(apps, n.apps...)
			}
		})
	}
	return append(apps, looseRules(plain[""], kept)...)
}

func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

// deploysItself reports whether an app that a unit declares holds the unit's own
// objects, as a bootstrapped cluster's does.
func (s *survey) deploysItself(u *unit) bool {
	found := false
	if s.reads[u.real][u] {
		u.root.each(func(n *node) {
			for _, app := range n.apps {
				found = found || (n.declared != nil && slices.ContainsFunc(app.Reads, func(path string) bool { return s.real[path] == u.real }))
			}
		})
	}
	return found
}

// separateAlternatives gives directories that make the same workload or app a
// cluster each, named after them, since no one cluster can hold both.
func separateAlternatives(units []*unit) {
	units = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.kind > overlay || u.cluster != "" })
	makers, alternatives, note := map[result.Ref]string{}, map[string]bool{}, ""
	for _, u := range units {
		dir := filepath.Dir(u.path)
		for _, app := range u.root.apps {
			for _, object := range app.Objects {
				if !Declares(object) && !slices.Contains(workloadKinds, object.GetKind()) {
					continue
				}
				ref := object.InNamespace(app.Namespace).Ref()
				if other := cmp.Or(makers[ref], dir); other != dir && object.GetName() != "" {
					alternatives[other], alternatives[dir] = true, true
					note = cmp.Or(note, fmt.Sprintf("%s and %s both make %s; each such directory is checked as a cluster, without the others' rules", filepath.ToSlash(other), filepath.ToSlash(dir), ref))
				}
				makers[ref] = dir
			}
		}
	}
	for _, u := range units {
		// What lies at the top is shared by all.
		if dir := filepath.Dir(u.path); alternatives[dir] && dir != "." {
			u.cluster = filepath.ToSlash(dir)
			for _, app := range u.root.apps {
				app.Assumptions = append(slices.Clip(app.Assumptions), note)
			}
			u.root.each(func(n *node) {
				n.key = sha256.Sum256(append(n.key[:], u.cluster...))
				for _, app := range n.apps {
					app.Cluster = cmp.Or(app.Cluster, u.cluster)
				}
			})
		}
	}
}

// looseRules repeats the rules among the plain manifests in each cluster that only
// the layout of the repository suggests, since nothing says which they are for.
func looseRules(plain *source.App, units []*unit) []*source.App {
	if plain == nil {
		return nil
	}
	loose := slices.DeleteFunc(slices.Clone(plain.Objects), func(o *manifest.Object) bool { return !rules.IsRule(o.GroupVersionKind().GroupKind()) })
	clusters := map[string]bool{}
	for _, u := range units {
		if u.cluster != "" && len(loose) > 0 {
			clusters[u.cluster] = true
		}
	}
	var apps []*source.App
	for _, cluster := range slices.Sorted(maps.Keys(clusters)) {
		apps = append(apps, &source.App{Route: source.Manifests, Cluster: cluster, Namespace: plain.Namespace, Objects: loose})
	}
	return apps
}
