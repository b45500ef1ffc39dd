package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/yamledit"
)

// patchWriter appends patches to a list. It gives each built object the name that it
// has in its base, which is the one that patches find it by whatever prefixes are added.
func patchWriter(app *source.App, list fieldpath.Path, write source.Writer) source.PatchWriter {
	objects, overlays := app.Objects, app.Overlays
	written := sync.OnceValue(func() map[[3]string]*manifest.Object {
		bases := map[[3]string]*manifest.Object{}
		for _, built := range slices.Backward(objects) {
			if texts := overlays[built]; len(texts) > 0 {
				bases[[3]string{built.GetKind(), built.GetName(), built.GetNamespace()}] = texts[0]
			}
		}
		return bases
	})
	return func(patches []source.Patch) ([]source.Write, error) {
		edits := make([]yamledit.Edit, len(patches))
		for i, p := range patches {
			kind, name := p.Object.GetKind(), p.Object.GetName()
			base := cmp.Or(written()[[3]string{kind, name, p.Object.GetNamespace()}], written()[[3]string{kind, name}])
			if base != nil {
				p.Object = p.Object.With(fieldpath.Keys("metadata", "name"), base.GetName())
			}
			if len(patches) < manyPatches {
				base = nil
			}
			var err error
			if edits[i], err = patchAt(list.Index(source.End), p, base); err != nil {
				return nil, err
			}
		}
		return write(edits)
	}
}

// manyPatches is the number from which merge patches go without a target. For each
// one that has a target, Kustomize compares every object with every other.
const manyPatches = 10

// AppendPatches returns the edits that add patches to the end of a list.
func AppendPatches(list fieldpath.Path, patches []source.Patch) ([]yamledit.Edit, error) {
	edits := make([]yamledit.Edit, len(patches))
	for i, p := range patches {
		var err error
		if edits[i], err = patchAt(list.Index(source.End), p, nil); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// patchAt spells one patch. Given the object's base, a merge patch names that in
// place of a target.
func patchAt(path fieldpath.Path, p source.Patch, base *manifest.Object) (yamledit.Edit, error) {
	entry := map[string]any{"target": map[string]any{"kind": p.Object.GetKind(), "name": regexp.QuoteMeta(p.Object.GetName())}}
	var patch any
	switch merge, ok := mergePatch(p.Object, p.Edits); {
	case !ok:
		patch = jsonPatch(p.Object, p.Edits)
	case base == nil:
		patch = merge
	case base.GetNamespace() == "":
		patch, entry = merge, map[string]any{}
	default:
		patch, entry = fieldpath.Keys("metadata", "namespace").Set(merge, base.GetNamespace()), map[string]any{}
	}
	text, err := yaml.Marshal(patch)
	entry["patch"] = string(text)
	edit := yamledit.Edit{Path: path, Value: entry}
	for _, e := range p.Edits {
		edit.Comment = cmp.Or(edit.Comment, e.Comment)
	}
	return edit, err
}

// mergePatch is the form that is easier to read. It serves where Kustomize knows
// how the kind's lists merge, and the only elements meant are containers.
func mergePatch(object *manifest.Object, edits []yamledit.Edit) (map[string]any, bool) {
	// Unlike a schema lookup, this needs no parsing of the whole OpenAPI document.
	schemaLock.Lock()
	_, builtin := openapi.IsNamespaceScoped(kyaml.TypeMeta{APIVersion: object.GetAPIVersion(), Kind: object.GetKind()})
	schemaLock.Unlock()
	patch := map[string]any{"apiVersion": object.GetAPIVersion(), "kind": object.GetKind(), "metadata": map[string]any{"name": object.GetName()}}
	for _, edit := range edits {
		path := slices.Clone(edit.Path)
		for i, step := range path {
			if step.Kind == fieldpath.ByKey {
				continue
			}
			name, _ := path[:i+1].Key("name").Get(object.Object)
			text, named := name.(string)
			if !builtin || !named || i == 0 || !strings.HasSuffix(strings.ToLower(path[i-1].Key), "containers") {
				return nil, false
			}
			path[i] = fieldpath.Step{Kind: fieldpath.ByName, Key: text}
		}
		old, _ := edit.Path.Get(object.Object)
		if fields, _ := old.(map[string]any); len(fields) > 0 && !edit.Delete || source.IsNull(edit) {
			// A merge would keep what the edit means to replace, and drop a null.
			return nil, false
		}
		if edit.Delete {
			edit.Value = nil
		}
		patch = path.Set(patch, edit.Value)
	}
	return patch, true
}

// jsonPatch names list elements by position, so it first tests their names.
func jsonPatch(object *manifest.Object, edits []yamledit.Edit) []map[string]any {
	var operations []map[string]any
	tested := map[string]bool{}
	content := object.Object
	for _, edit := range edits {
		remove := edit.Delete
		after := edit.Path.Set(content, edit.Value)
		if remove {
			after = edit.Path.Delete(content)
		}
		pointer, operation := "", map[string]any{"op": "replace", "value": edit.Value}
		for i := range edit.Path {
			parent, _ := edit.Path[:i].Get(content)
			token, exists := pointerToken(parent, edit.Path[i])
			if pointer += "/" + token; !exists || (i == len(edit.Path)-1 && !remove && edit.Path[i].Kind == fieldpath.ByKey) {
				added := edit.Path[:i+1]
				if token == "-" {
					added = edit.Path[:i].Index(length(parent))
				}
				operation["op"] = "add"
				operation["value"], _ = added.Get(after)
				break
			}
			if step := edit.Path[i]; step.Kind == fieldpath.ByName && !tested[pointer] {
				tested[pointer] = true
				operations = append(operations, map[string]any{"op": "test", "path": pointer + "/name", "value": step.Key})
			}
		}
		operation["path"] = pointer
		if _, there := edit.Path.Get(content); remove && there {
			operations = append(operations, map[string]any{"op": "remove", "path": pointer})
		} else if !remove {
			operations = append(operations, operation)
		}
		content = after
	}
	return operations
}

func length(list any) int {
	elements, _ := list.([]any)
	return len(elements)
}

// pointerToken spells a step as JSON Pointer does, and reports whether parent
// holds something there.
func pointerToken(parent any, step fieldpath.Step) (string, bool) {
	if step.Kind == fieldpath.ByKey {
		value, _ := fieldpath.Path{step}.Get(parent)
		return strings.NewReplacer("~", "~0", "/", "~1").Replace(step.Key), value != nil
	}
	list, _ := parent.([]any)
	for i, element := range list {
		name, _ := fieldpath.Keys("name").Get(element)
		if (step.Kind == fieldpath.ByIndex && i == step.Index) || (step.Kind == fieldpath.ByName && name == step.Key) {
			return strconv.Itoa(i), true
		}
	}
	return "-", false
}
