package source

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source/secret"
)

// Secrets gathers what must reach no report and no file: the values that apps took
// from Secrets, and those of the Secrets among the apps and the existing objects.
// The names of things, paths and sizes are left out, since a report is about them.
func Secrets(apps []*App, existing []*manifest.Object) secret.Set {
	var texts []string
	note := func(objects []*manifest.Object) {
		for _, o := range objects {
			if o.GetKind() == "Secret" {
				entries, _ := Data(o)
				texts = append(texts, secret.InEntries(entries)...)
			}
		}
	}
	note(existing)
	for _, app := range apps {
		texts = append(texts, app.Secrets...)
		note(app.Objects)
	}
	if len(texts) == 0 {
		return secret.Set{}
	}
	names, places := map[string]bool{}, map[string]bool{}
	for _, o := range existing {
		noteNames(names, o)
	}
	for _, app := range apps {
		places[app.Name], places[app.Cluster], places[app.Namespace] = true, true, true
		for _, path := range app.Reads {
			places[path] = true
		}
		for _, o := range app.Objects {
			noteNames(names, o)
			places[o.Origin.File] = true
		}
	}
	for place := range places {
		names[place] = true
		for _, part := range strings.FieldsFunc(place, func(r rune) bool { return strings.ContainsRune(`/\`, r) }) {
			names[part] = true
			for _, word := range strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(".-_", r) }) {
				names[word] = true
			}
		}
	}
	return secret.NewSet(slices.DeleteFunc(texts, func(text string) bool { return names[strings.TrimSpace(text)] }))
}

// noteNames notes what an object and its containers are called, and their sizes.
func noteNames(names map[string]bool, o *manifest.Object) {
	names[o.GetKind()], names[o.GetAPIVersion()], names[o.GetName()], names[o.GetNamespace()] = true, true, true, true
	if o.GetKind() == "Secret" || o.GetKind() == "CustomResourceDefinition" {
		return
	}
	fieldpath.EachMap(o.Object, func(fields map[string]any) {
		public := []any{fields["requests"], fields["limits"], fields["secretName"]}
		if fields["image"] != nil || fields["resources"] != nil {
			public = append(public, fields["name"])
		}
		for _, text := range secret.Texts(public) {
			names[text] = true
		}
	})
}
