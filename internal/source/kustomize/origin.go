package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"

	"sigs.k8s.io/kustomize/api/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// patchFile is one document of a strategic merge patch.
type patchFile struct {
	*manifest.Object
	target *types.Selector
}

// notePatches is called once a kustomization's bases are prepared, so that the
// innermost patches come first.
func (v *view) notePatches(dir string, k *types.Kustomization) {
	for _, patch := range k.Patches {
		for _, object := range v.sources[filepath.Join(dir, patch.Path)] {
			v.patches = append(v.patches, patchFile{object, patch.Target})
		}
	}
}

func (p patchFile) appliesTo(base, built *manifest.Object) bool {
	if p.GetKind() != base.GetKind() {
		return false
	}
	if p.target == nil {
		return p.GetName() == base.GetName() || p.GetName() == built.GetName()
	}
	name, err := regexp.Compile("^(?:" + cmp.Or(p.target.Name, ".*") + ")$")
	return err == nil && p.target.LabelSelector == "" && p.target.AnnotationSelector == "" &&
		(name.MatchString(base.GetName()) || name.MatchString(built.GetName()))
}

// place gives each built object to its app, with the origin that its text has.
func (v *view) place(objects []*manifest.Object) {
	top := v.request.Tree.Name(cmp.Or(File(v.request.Tree, v.request.Dir), v.request.Dir))
	for _, object := range objects {
		from := origin{file: top}
		i, content := takeMark(object, len(v.origins))
		if i >= 0 {
			from = v.origins[i]
		}
		app, base := cmp.Or(from.app, v.top), from.base
		if base == nil {
			app.Objects = append(app.Objects, manifest.New(content, result.Origin{File: from.file}))
			continue
		}
		built := base.Holding(keepEmpty(base.Object, content))
		texts := []*manifest.Object{base}
		for _, patch := range v.patches {
			if patch.appliesTo(base, built) {
				texts = append(texts, patch.Object)
			}
		}
		if app.Overlays == nil {
			app.Overlays = map[*manifest.Object][]*manifest.Object{}
		}
		app.Objects, app.Overlays[built] = append(app.Objects, built), texts
	}
}

func isEmptyMap(value any) bool {
	fields, ok := value.(map[string]any)
	return ok && len(fields) == 0
}
