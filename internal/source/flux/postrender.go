package flux

import (
	"context"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
)

type testFilter struct {
	Name    string `json:"name"`
	Exclude bool   `json:"exclude"`
}

// skips reports whether an object is a hook that the release never makes.
func (h *release) skips(object *manifest.Object) bool {
	hook, isTest := (&source.App{Route: source.Flux}).Hook(object)
	if !isTest || !h.spec.Test.Enable {
		return hook != "" && h.spec.Install.DisableHooks && h.spec.Upgrade.DisableHooks
	}
	filters := h.spec.Test.Filters
	return slices.Contains(filters, testFilter{object.GetName(), true}) ||
		(slices.ContainsFunc(filters, func(f testFilter) bool { return !f.Exclude }) && !slices.Contains(filters, testFilter{object.GetName(), false}))
}

func (h *release) postRender(ctx context.Context) error {
	var objects, untouched []*manifest.Object
	for _, object := range h.app.Objects {
		if h.app.LeavesHooks && source.Annotation(object, "helm.sh/hook") != "" {
			untouched = append(untouched, object)
		} else {
			objects = append(objects, object)
		}
	}
	h.app.Objects = nil
	for i, step := range h.spec.PostRenderers {
		if len(objects) == 0 {
			break
		}
		at := fieldpath.Keys("spec", "postRenderers").Index(i)
		err := step.Kustomize.checkPatches()
		if err != nil {
			return source.At(at, err)
		}
		if objects, err = h.Overlays.PostRender(ctx, objects, step.Kustomize.Patches, step.Kustomize.Images); err != nil {
			return source.At(at, fmt.Errorf("post-render: %w", err))
		}
	}
	for _, object := range objects {
		h.app.Objects = append(h.app.Objects, h.spec.label(h.Declared, object))
	}
	h.app.Objects = slices.DeleteFunc(append(h.app.Objects, untouched...), h.skips)
	return nil
}
