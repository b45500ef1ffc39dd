// Package setting finds which chart value controls a place in a rendered
// object, and what to write there.
//
// It finds out by experiment: many values each get a distinct marker, the chart is
// rendered once, and where a marker lands is what that value controls. Names only
// choose what is marked, and an edit is offered only after a render has confirmed
// it.
package setting

import (
	"context"
	"sync"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/setting/names"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
)

// render renders a chart with other values in place of the user's.
type render func(ctx context.Context, values map[string]any) ([]*manifest.Object, error)

// Finder experiments on one release and remembers what it learns. It renders
// nothing until it is asked. It is not safe for concurrent use.
type Finder struct {
	// objects are what the user's values render to.
	objects []*manifest.Object
	// byName holds their indexes by kind and name.
	byName map[[2]string][]int
	// probe skips the chart's schema, and render does not.
	probe, render render
	values        func() (*values, error)
	// read and documented are the values that the chart names.
	read       func() uses
	documented func() []names.Name
	// libraries are the keys under which library charts keep their defaults.
	libraries []string

	// marked says of each candidate that was tried whether that settled it: its
	// marker landed, or broke the render.
	marked map[string]bool
	// broken holds the candidates that break the render, and waiting those that were put off.
	broken, waiting map[string]bool
	// prepared holds the places that Prepare has seen.
	prepared map[string]bool
	// links are keyed by their values, and linksTo by the objects that they reach.
	links   map[string]*link
	linksTo map[int][]*link
	noise   noise
}

func newFinder(objects []*manifest.Object, probe, render render) *Finder {
	f := &Finder{
		objects: objects, byName: map[[2]string][]int{}, probe: probe, render: render,
		broken: map[string]bool{}, waiting: map[string]bool{},
		marked: map[string]bool{}, prepared: map[string]bool{}, links: map[string]*link{}, linksTo: map[int][]*link{},
	}
	for i, object := range f.objects {
		key := [2]string{object.GetKind(), object.Ref().Name}
		f.byName[key] = append(f.byName[key], i)
	}
	return f
}

func ofTemplate(t *source.Template) *Finder {
	if t.App != nil {
		return New(t.App.Release)
	}
	f, v := newFinder(t.Objects, t.Render, t.Render), newValues(t.Values, nil, t.Values)
	f.values = func() (*values, error) { return v, nil }
	f.read = func() uses { return uses{} }
	f.documented = func() []names.Name { return nil }
	return f
}

// New returns the Finder of a release.
func New(release *helm.Release) *Finder {
	f := newFinder(release.Objects, release.Probe, release.Render)
	for _, sub := range release.Chart.Dependencies() {
		if sub.Metadata.Type == "library" {
			f.libraries = append(f.libraries, sub.Name())
		}
	}
	f.values = sync.OnceValues(func() (*values, error) {
		effective, err := release.Effective()
		if err != nil {
			return nil, err
		}
		defaults, err := release.Defaults()
		return newValues(release.Values, defaults, effective), err
	})
	f.read = sync.OnceValue(func() uses {
		v, err := f.values()
		if err != nil {
			return uses{}
		}
		return newUses(names.InTemplates(release.Chart, v.effective))
	})
	f.documented = sync.OnceValue(func() []names.Name { return names.Documented(release.Chart) })
	return f
}
