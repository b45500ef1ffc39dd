package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
)

const originAnnotation = "config.kubernetes.io/origin"

// patchFile is one document of a strategic merge patch.
type patchFile struct {
	*manifest.Object
	target *types.Selector
}

// notePatches is called once a kustomization's bases are prepared, so that the
// innermost patches come first.
func (v *view) notePatches(dir string, k *types.Kustomization) {
	for _, patch := range k.Patches {
		for _, object := range v.sources[filepath.Join(dir, patch.Path)].objects {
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
func (v *view) place(objects []*manifest.Object, dir string) {
	for _, object := range objects {
		path, content := takeOrigin(object)
		file := v.sources[filepath.Join(dir, path)]
		app := cmp.Or(file.app, v.top)
		base := original(file.objects, object)
		if base == nil {
			app.Objects = append(app.Objects, manifest.New(content, result.Origin{File: cmp.Or(file.name, v.request.Tree.Name(v.request.Dir))}))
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

// takeOrigin returns the file that an object came from, and its content without
// the annotations that say so.
func takeOrigin(object *manifest.Object) (string, map[string]any) {
	var origin resource.Origin
	// An object without a readable origin is placed at its overlay.
	_ = yaml.Unmarshal([]byte(source.Annotation(object, originAnnotation)), &origin)
	annotations, content := fieldpath.Keys("metadata", "annotations"), object.Object
	for _, key := range []string{originAnnotation, konfig.HelmGeneratedAnnotation} {
		content = annotations.Key(key).Delete(content)
	}
	if left, _ := annotations.Get(content); isEmptyMap(left) {
		content = annotations.Delete(content)
	}
	return cmp.Or(origin.Path, origin.ConfiguredIn), content
}

func isEmptyMap(value any) bool {
	fields, ok := value.(map[string]any)
	return ok && len(fields) == 0
}

// original finds a built object among those of its file. Overlays may have put
// a prefix and a suffix around its name.
func original(candidates []*manifest.Object, built *manifest.Object) *manifest.Object {
	if len(candidates) == 0 {
		return nil
	}
	likeness := func(o *manifest.Object) int {
		switch {
		case o.GetKind() != built.GetKind():
			return -2
		case !strings.Contains(built.GetName(), o.GetName()):
			return -1
		case o.GetNamespace() == built.GetNamespace():
			return 2*len(o.GetName()) + 1
		}
		return 2 * len(o.GetName())
	}
	return slices.MaxFunc(candidates, func(a, b *manifest.Object) int { return likeness(a) - likeness(b) })
}
