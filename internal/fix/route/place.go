package route

import (
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

// appRoute is one route of one app. All its parts go to the same place.
type appRoute struct {
	app   *source.App
	route result.Route
}

// Narrow gives up the place that a part was written to for the next of its
// route, which fewer apps read. It reports whether there is one.
func (r *Router) Narrow(p *Part, way *Way, why string) bool {
	places := map[result.Route]int{result.RouteValue: len(p.App.ValuesWriters), result.RoutePatch: len(p.App.PatchWriters)}
	if way.place+1 >= places[way.Route] {
		return false
	}
	if at := (appRoute{p.App, way.Route}); len(r.left[at]) == way.place {
		r.left[at] = append(r.left[at], why)
	}
	return true
}

// place returns which of its writers the app of some parts now uses for a route,
// and notes why it left the earlier ones.
func (r *Router) place(d *Draft, parts []*Part, route result.Route) int {
	left := r.left[appRoute{parts[0].App, route}]
	for _, p := range parts {
		for _, why := range left {
			d.Ways[p].pass(why)
		}
	}
	return len(left)
}
