package route

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/memo"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/setting"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// chart is what is known of the values of one app.
type chart struct {
	app    *source.App
	finder *setting.Finder
	// parts are those that plan was last made for.
	parts []*Part
	plan  *valuePlan
	// indifference says of some edits whether the app renders the same with them.
	indifference memo.Map[string, bool]
}

// valuePlan is the edits for some parts, and the way of each, still without a file.
type valuePlan struct {
	edits []yamledit.Edit
	ways  map[*Part]Way
}

func (r *Router) chart(app *source.App) *chart {
	if r.charts[app] == nil {
		r.charts[app] = &chart{app: app, finder: setting.New(app.Release)}
	}
	return r.charts[app]
}

func isRendered(p *Part) bool {
	return p.App.Release != nil && len(p.App.ValuesWriters) > 0 && (len(p.Values) > 0 || len(p.Writes) > 0 && !isEditable(p))
}

func (r *Router) writeValues(ctx context.Context, d *Draft, parts []*Part) error {
	groups := result.GroupBy(parts, func(p *Part) *source.App { return p.App })
	group, planning := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, parts := range groups {
		if c := r.chart(parts[0].App); !slices.Equal(c.parts, parts) {
			group.Go(func() (err error) {
				c.parts = parts
				c.plan, err = c.planFor(planning, parts)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var requests []*request
	for _, parts := range groups {
		app := parts[0].App
		plan := r.chart(app).plan
		q := &request{destination: destination{app: app, route: result.RouteValue}, edits: plan.edits, places: len(app.ValuesWriters)}
		q.write = func(place int) ([]source.Write, error) { return app.ValuesWriters[place](q.edits) }
		for _, p := range parts {
			if planned, way := plan.ways[p], d.Ways[p]; planned.Route == "" {
				way.Upstream, way.Passed = planned.Upstream, append(way.Passed, planned.Passed...)
			} else {
				q.parts = append(q.parts, p)
			}
		}
		requests = append(requests, q)
	}
	r.moveToDefaults(ctx, requests)
	if err := r.send(ctx, d, requests); err != nil {
		return err
	}
	for _, q := range requests {
		for _, p := range q.parts {
			if planned, way := r.chart(q.app).plan.ways[p], d.Ways[p]; way.Route != "" {
				way.Path, way.Spills = planned.Path, planned.Spills
				way.describeValues(q)
			}
		}
	}
	return nil
}

// describeValues says of a way what only its place can tell.
func (w *Way) describeValues(q *request) {
	concerns := func(e yamledit.Edit) bool {
		return strings.HasPrefix(e.Path.String()+".", w.Path+".") || strings.HasPrefix(w.Path, e.Path.String())
	}
	if len(q.defaults) > 0 && !slices.ContainsFunc(q.edits, concerns) {
		w.File = q.defaults[0].At.File
		return
	}
	for _, edit := range q.edits {
		if !concerns(edit) {
			continue
		}
		// In a chart's own defaults, a null becomes the removal of a line.
		w.ByNull = w.ByNull || source.IsNull(edit) && slices.ContainsFunc(q.writes, func(write source.Write) bool {
			return slices.ContainsFunc(write.Edits, func(e yamledit.Edit) bool { return !e.Delete })
		})
		if ref, _ := q.app.Release.Where(edit.Path); edit.Delete && ref.Origin.File != "" && !slices.ContainsFunc(w.Writes, func(write source.Write) bool {
			return write.At.File == ref.Origin.File || write.Object != nil
		}) {
			w.Doubt = fmt.Sprintf("%s sets %s, which %s cannot take away; remove it there and run again", ref.Origin, edit.Path, w.File)
		}
	}
	w.throughTemplate()
}

// planFor meets as many parts as it can, each whole or not at all.
func (c *chart) planFor(ctx context.Context, parts []*Part) (*valuePlan, error) {
	out := &valuePlan{ways: map[*Part]Way{}}
	var asks []ask
	for _, p := range parts {
		switch why := c.overridden(p.Values); {
		case len(p.Values) == 0:
			for _, w := range p.Writes {
				asks = append(asks, ask{Write: w, part: p})
			}
		case why != "":
			out.ways[p] = Way{Passed: []string{why}}
		default:
			out.edits = append(out.edits, p.Values...)
			out.ways[p] = Way{Route: result.RouteValue, Path: p.Values[0].Path.String()}
		}
	}
	for len(asks) > 0 {
		plan, err := c.finder.Plan(ctx, wantsOf(asks))
		if err != nil {
			return nil, fmt.Errorf("find the settings of chart %q: %w", c.app.Release.Chart.Name(), err)
		}
		if wider := c.widen(asks, plan); len(wider) > len(asks) {
			asks = wider
			continue
		}
		if partly := c.noteFailures(asks, plan, out.ways); partly {
			asks = slices.DeleteFunc(asks, func(a ask) bool { return len(out.ways[a.part].Passed) > 0 })
			continue
		}
		out.edits = append(out.edits, commented(plan, asks)...)
		for _, p := range parts {
			if _, settled := out.ways[p]; !settled {
				out.ways[p] = wayOf(p, asks, plan)
			}
		}
		break
	}
	return out, nil
}

func wayOf(p *Part, asks []ask, plan setting.Plan) Way {
	way := Way{Route: result.RouteValue}
	var paths []fieldpath.Path
	for i, a := range asks {
		switch at, placed := plan.At[i]; {
		case a.part != p:
		case a.spill:
			way.Spills = append(way.Spills, a.Write)
		case placed:
			paths = append(paths, at)
		}
	}
	way.Path = settingAt(paths)
	return way
}

// overridden says which flag on the command line would win over an edit. Argo
// CD's parameters are no obstacle, since they are edited too.
func (c *chart) overridden(edits []yamledit.Edit) string {
	if err := source.Overridden(c.app.Release, edits); err != nil && c.app.Route.RunsHelm {
		return err.Error()
	}
	return ""
}
