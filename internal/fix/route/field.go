package route

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

func isEditable(p *Part) bool {
	return len(p.Writes) > 0 && !slices.ContainsFunc(p.Writes, func(w Write) bool { return !source.Editable(w.Object) })
}

func isPatchable(p *Part) bool { return len(p.Writes) > 0 && p.App.CanPatch() }

// writeObjects edits each object once for all its parts: in its text, or by a patch.
func (r *Router) writeObjects(ctx context.Context, d *Draft, route result.Route, parts []*Part) error {
	var requests []*request
	to := func(p *Part) destination {
		if route == result.RoutePatch {
			return destination{app: p.App, route: route}
		}
		return destination{p.App, route, p.Writes[0].Object.Ref()}
	}
	for _, parts := range result.GroupBy(parts, to) {
		q := &request{destination: to(parts[0]), parts: parts}
		var patches []source.Patch
		for _, writes := range result.GroupBy(writesOf(parts), func(w Write) result.Ref { return w.Object.Ref() }) {
			patches = append(patches, source.Patch{Object: writes[0].Object, Edits: r.editsOf(writes)})
			q.edits = append(q.edits, patches[len(patches)-1].Edits...)
		}
		if route == result.RoutePatch {
			q.places, q.write = len(q.app.PatchWriters), func(place int) ([]source.Write, error) { return q.app.PatchWriters[place](patches) }
		} else {
			q.intoTexts(patches)
		}
		requests = append(requests, q)
	}
	if err := r.send(ctx, d, requests); err != nil {
		return err
	}
	for _, p := range parts {
		if way := d.Ways[p]; way.Route != "" {
			var paths []fieldpath.Path
			for _, w := range p.Writes {
				paths = append(paths, w.Path)
			}
			if way.Path = settingAt(paths); route == result.RouteField && slices.Contains(paths[0], fieldpath.Step{Key: "annotations"}) {
				way.Route = result.RouteAnnotation
			}
			way.throughTemplate()
		}
	}
	return nil
}

// intoTexts has a request edit some objects in the files that spell them out.
func (q *request) intoTexts(objects []source.Patch) {
	writers := make([][]source.Writer, len(objects))
	for i, o := range objects {
		writers[i] = q.app.FieldWriters(o.Object)
		q.places = max(q.places, len(writers[i]))
	}
	q.write = func(place int) (all []source.Write, err error) {
		for i, places := range writers {
			writes, failure := places[min(place, len(places)-1)](objects[i].Edits)
			all, err = append(all, writes...), cmp.Or(err, failure)
		}
		return all, err
	}
}

func writesOf(parts []*Part) []Write {
	var writes []Write
	for _, p := range parts {
		writes = append(writes, p.Writes...)
	}
	return writes
}

// editsOf lists the edits to one object.
func (r *Router) editsOf(writes []Write) []yamledit.Edit {
	var edits []yamledit.Edit
	for _, w := range writes {
		// Settings that share a text each restate it, so a later one builds on the earlier.
		if i := slices.IndexFunc(edits, func(e yamledit.Edit) bool { return w.inner != nil && !e.Delete && slices.Equal(e.Path, w.Path) }); i >= 0 {
			w.Value = w.inner.In(edits[i].Value)
			edits = slices.Delete(edits, i, i+1)
		}
		switch {
		case w.Delete && slices.ContainsFunc(edits, func(e yamledit.Edit) bool { return e.Delete && slices.Equal(e.Path, w.Path) }):
			// Pods that share a setting each ask for it, and a list element must go only once.
		case len(r.Secrets.In(w.Value)) > 0:
			// Only what differs is written, so that what came from a Secret stays out.
			old, _ := w.Path.Get(w.Object.Object)
			edits = append(edits, source.Differences(w.Edit, old)...)
		default:
			edits = append(edits, w.Edit)
		}
	}
	return edits
}

// throughTemplate names the value that a way sets in a template above its app, in
// place of the one that it reaches.
func (w *Way) throughTemplate() {
	i := slices.IndexFunc(w.Writes, func(write source.Write) bool { return write.Object != nil })
	if i < 0 {
		return
	}
	var paths, own []fieldpath.Path
	for _, edit := range w.Writes[i].Edits {
		if paths = append(paths, edit.Path); strings.Contains("."+edit.Path.String()+".", "."+w.Path+".") {
			own = append(own, edit.Path)
		}
	}
	if len(own) > 0 {
		paths = own
	}
	w.File, w.Path = w.Writes[i].At.File, settingAt(paths)
}

// settingAt names the setting that holds some paths: what they have in common.
func settingAt(paths []fieldpath.Path) string {
	if len(paths) == 0 {
		return ""
	}
	common := paths[0]
	for _, path := range paths[1:] {
		for !path.HasPrefix(common) {
			common = common[:len(common)-1]
		}
	}
	if len(common) == 0 {
		common = paths[0]
	}
	return common.String()
}
