package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/fetch"
	"podtailor.dev/podtailor/internal/source/helm"
	"podtailor.dev/podtailor/internal/source/kustomize"
	"podtailor.dev/podtailor/internal/source/tree"
	"podtailor.dev/podtailor/internal/workspace"
)

type unitKind int

const (
	manifestFile unitKind = iota
	overlay
	localChart
	remoteChart
)

// unit is one thing among the inputs that can be checked by itself, unless an
// app turns out to be made from it.
type unit struct {
	kind unitKind
	// path is the file, the kustomization file, or the chart.
	path string
	// real is the same for every spelling of the path.
	real string
	// direct says that the command line names it.
	direct bool
	// home is the repository around it, and cluster the one that its place there suggests.
	home    tree.Tree
	cluster string
	// named says that some kustomization names it, so it is likely a base.
	named bool

	// objects and err are a manifest file's.
	objects []*manifest.Object
	err     error

	// root is set once the unit has been rendered, and dropped once it is known
	// to be a part of something else.
	root    *node
	dropped bool
}

// scan lists the units of one input.
func (l *Loader) scan(files *workspace.Files, input string) []*unit {
	free := tree.Tree{Files: files}
	info, err := os.Stat(input)
	alias, _, _ := strings.Cut(input, "/")
	u := &unit{path: input, direct: true, home: tree.Around(files, filepath.Dir(input))}
	switch {
	case input == workspace.Stdin:
	case l.options.Repo != "" || strings.Contains(input, "://") || (err != nil && l.env.Client.Knows(alias)):
		if !fetch.IsURL(input) || !tree.IsManifest(input) {
			u.kind = remoteChart
		}
		u.home = tree.Around(files, ".")
	case err != nil:
	case filepath.Base(input) == "Chart.yaml":
		u.kind, u.path = localChart, filepath.Dir(input)
	case kustomize.IsFile(input) && l.isKustomization(free, input):
		u.kind = overlay
	case !info.IsDir() && !info.Mode().IsRegular():
		u.home = tree.Around(files, ".")
	case !info.IsDir():
		if strings.HasSuffix(input, ".tgz") || strings.HasSuffix(input, ".tar.gz") {
			u.kind = localChart
		}
	case helm.IsChart(free, input):
		u.kind, u.home = localChart, tree.Around(files, input)
	default:
		return l.scanDirectory(tree.Around(files, input), filepath.Clean(input))
	}
	return []*unit{u}
}

// isKustomization tells Kustomize's file from a Flux Kustomization that happens
// to be saved under the same name.
func (l *Loader) isKustomization(t tree.Tree, path string) bool {
	objects, _ := l.env.Objects(t, path)
	return !slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.Group() != "kustomize.config.k8s.io" })
}

func (l *Loader) scanDirectory(home tree.Tree, dir string) []*unit {
	var units []*unit
	err := home.Walk(dir, func(e tree.Entry) error {
		u := &unit{path: e.Path, home: home}
		switch name := e.Info.Name(); {
		case strings.HasPrefix(name, ".") || name == "node_modules":
			return fs.SkipDir
		case e.Info.IsDir() && helm.IsChart(home, e.Path):
			u.kind, units = localChart, append(units, u)
			return fs.SkipDir
		case e.Info.IsDir():
		case kustomize.IsFile(name) && l.isKustomization(home, e.Path):
			u.kind, u.direct, units = overlay, e.Name == name, append(units, u)
		case tree.IsManifest(name):
			units = append(units, u)
		}
		return nil
	})
	if err != nil {
		units = append(units, &unit{path: dir, home: home, direct: true, err: err})
	}
	return units
}

// read parses a manifest file. One that was only met in a directory may well be
// of another kind.
func (l *Loader) read(u *unit) {
	t := u.home
	if u.direct {
		t = tree.Tree{Files: t.Files}
	}
	if u.direct && fetch.IsURL(u.path) {
		data, err := l.env.Client.File(u.path)
		if u.path, u.err = fetch.Redact(u.path), err; err != nil {
			return
		}
		t.Files = t.Files.With(u.path, data)
	}
	u.objects, u.err = l.env.Objects(t, u.path)
	if data, err := t.Read(u.path); u.err != nil && err == nil && !u.direct && !source.MeantAsManifest(data, u.err) {
		if u.err = fmt.Errorf("%w: %w", errStray, u.err); errors.Is(u.err, manifest.ErrNotManifest) || strings.HasSuffix(u.path, ".json") {
			u.err = nil
		}
	}
}

// errStray marks a broken file that shows no sign of being a manifest.
var errStray = errors.New("skipped")

// markNamed finds the units that kustomizations name, and drops components, which
// cannot be built alone.
func markNamed(units []*unit) {
	named := map[string]bool{}
	for _, u := range units {
		if u.kind != overlay {
			continue
		}
		paths, isComponent := kustomize.References(u.home, u.path)
		u.dropped = isComponent && !u.direct
		for _, path := range paths {
			named[tree.Real(path)] = true
		}
	}
	for _, u := range units {
		u.named = named[u.real] || (u.kind == overlay && named[filepath.Dir(u.real)])
	}
}

// markClusters follows Flux's layout, in which clusters/NAME is what the cluster
// of that name is bootstrapped from.
func markClusters(units []*unit) {
	place := func(u *unit) string {
		below, err := filepath.Rel(tree.Real(u.home.Root), u.real)
		steps := strings.Split(filepath.ToSlash(below), "/")
		if i := slices.Index(steps, "clusters"); err == nil && i >= 0 && i+2 < len(steps) {
			return steps[i+1]
		}
		return ""
	}
	ofFlux := map[string]bool{}
	for _, u := range units {
		if slices.ContainsFunc(u.objects, isFlux) {
			ofFlux[place(u)] = true
		}
	}
	if delete(ofFlux, ""); len(ofFlux) == 0 {
		return
	}
	for _, u := range units {
		if name := place(u); ofFlux[name] {
			u.cluster = name
		}
	}
}
