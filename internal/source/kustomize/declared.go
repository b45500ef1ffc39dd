package kustomize

import (
	"context"
	"path/filepath"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
)

// AddComponents adds components, which lie relative to the request's directory.
func (r *Request) AddComponents(components []string, ignoreMissing bool) {
	for _, component := range components {
		if !ignoreMissing || r.Tree.Has(filepath.Join(r.Dir, component)) {
			r.Extra.Components = append(r.Extra.Components, component)
		}
	}
}

// BuildFor builds what a declaration asks for into app, and returns the further
// apps of its charts. Where the user has no kustomization to take a patch, or
// other apps build it too, the patch goes into the declaration's list at patches.
func (b *Builder) BuildFor(ctx context.Context, r Request, app *source.App, d *source.Declared, patches fieldpath.Path) ([]*source.App, error) {
	apps, err := b.Build(ctx, r)
	for _, built := range apps {
		built.PatchWriters = slices.Clip(built.PatchWriters)
		for _, place := range d.Places() {
			if err == nil {
				built.PatchWriters = append(built.PatchWriters, patchWriter(built, patches, place.Writer(patches)))
			}
		}
	}
	top := apps[0]
	app.Objects, app.Overlays, app.OverlayDir, app.PatchWriters = top.Objects, top.Overlays, top.OverlayDir, top.PatchWriters
	app.Reads, app.BeyondOverlay = append(app.Reads, top.Reads...), top.BeyondOverlay
	return apps[1:], err
}
