package route

import (
	"slices"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// Holders finds the app that holds an object.
type Holders struct {
	// byName is by cluster, kind and name.
	byName map[[3]string][]held
}

type held struct {
	app    *source.App
	object *manifest.Object
}

// HoldersIn indexes the objects of some apps.
func HoldersIn(apps []*source.App) Holders {
	h := Holders{map[[3]string][]held{}}
	for _, app := range apps {
		// Of two objects with one name in an app, only the later is deployed.
		for _, o := range slices.Backward(app.Objects) {
			id := [3]string{app.Cluster, o.GetKind(), o.Ref().Name}
			h.byName[id] = append(h.byName[id], held{app, o})
		}
	}
	return h
}

// Find returns an object of one cluster with its namespace, and its app. That is
// the one named prefer, if several hold the object.
func (h Holders) Find(cluster, prefer string, ref result.Ref) (app *source.App, object *manifest.Object) {
	for _, c := range h.byName[[3]string{cluster, ref.Kind, ref.Name}] {
		if ref.Namespace != "" {
			c.object = c.object.InNamespace(c.app.Namespace)
		}
		if c.object.Ref() == ref && (app == nil || app.Name != prefer && c.app.Name == prefer) {
			app, object = c.app, c.object
		}
	}
	return app, object
}

// Same reports whether two objects of one app are the same, though only one may
// have been given its namespace.
func Same(a, b *manifest.Object) bool {
	x, y := a.Ref(), b.Ref()
	return x.Kind == y.Kind && x.Name == y.Name && (x.Namespace == y.Namespace || x.Namespace == "" || y.Namespace == "")
}
