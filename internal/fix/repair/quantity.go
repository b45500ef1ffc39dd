package repair

import (
	"context"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/route"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// unsettled respells a quantity. A rule is never edited.
func unsettled(ctx context.Context, holders route.Holders, f result.Finding) (Repair, bool) {
	app, object := holders.Find(f.Cluster, f.App, f.Object)
	path, err := fieldpath.Parse(f.Path)
	if app == nil || err != nil || rules.IsRule(object.GroupVersionKind().GroupKind()) {
		return Repair{}, false
	}
	value, _ := path.Get(object.Object)
	spelling, err := quantity.Respell(value)
	// A likely slip at the same place is the user's to judge.
	if err != nil || spelling.Settled || slices.ContainsFunc(quantity.Review(object.Object, nil), func(issue quantity.Issue) bool {
		return issue.Kind == quantity.Slip && issue.Message == f.Message
	}) {
		return Repair{}, false
	}
	part := replacing(ctx, app, object, path, spelling.Stable)
	if len(part.Values) > 0 {
		part.Alike = equals(app, spelling.Stable)
	}
	return Repair{
		Finding: f, Subject: result.Subject{Object: f.Object, App: f.App, Cluster: f.Cluster}, Part: part,
		Edit: result.Edit{Field: path[max(len(path)-2, 0):].String(), From: quantity.Text(value), To: spelling.Stable, Source: "the same quantity, in canonical form"},
	}, true
}

// equals lists an app's quantities of one value, which one chart value may feed.
func equals(app *source.App, stable string) []route.Write {
	var places []route.Write
	for _, o := range app.Objects {
		for _, found := range quantity.Find(o.Object, quantity.SchemaOf(nil, o.Object)) {
			if spelling, err := quantity.Respell(found.Value); err == nil && spelling.Stable == stable {
				places = append(places, route.Write{Object: o, Edit: yamledit.Edit{Path: found.Path}})
			}
		}
	}
	return places
}
