package learn

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/quantity"
)

const likelyNote = "the CRD suggests this setting, which no example uses"

// schemaOf returns the schema of an object's version, or nil.
func schemaOf(crd, object *manifest.Object) map[string]any {
	if crd == nil {
		return nil
	}
	schema, _ := fieldpath.Keys("spec", "versions").Named(object.GroupVersionKind().Version).Key("schema", "openAPIV3Schema").Get(crd.Object)
	return mapAt(schema)
}

// schemaAt descends through the schema to a path that starts at object or item.
func (st *steps) schemaAt(at fieldpath.Path) map[string]any {
	if at[0].Key == "item" {
		at = fieldpath.Keys("object").Join(st.examples[0].element.list).Index(0).Join(at[1:])
	}
	schema := st.schema
	for _, step := range at[1:] {
		if isElement(step) {
			schema = mapAt(schema, "items")
		} else {
			schema = mapAt(schema, "properties", step.Key)
		}
	}
	return schema
}

func (st *steps) schemaDefault(at fieldpath.Path) any { return st.schemaAt(at)["default"] }

// isFilledIn reports whether the examples show what a manifest gets that leaves out a field of the
// evidence: one of them was applied without it, or has its default, or the zero of a required field.
func (d *document) isFilledIn(pattern string, seen sets.Set[string]) bool {
	keys := strings.Split(pattern, ".")
	var parent map[string]any
	schema := d.schema
	for _, key := range keys {
		parent, schema = schema, mapAt(schema, "properties", key)
	}
	if fallback := schema["default"]; fallback != nil {
		return seen.Has(quantity.Text(fallback))
	}
	return seen.Has("false") && slices.Contains(listAt(parent, "required"), any(keys[len(keys)-1])) ||
		!strings.Contains(pattern, "[") && slices.ContainsFunc(d.owners, func(e *example) bool {
			var applied map[string]any
			return json.Unmarshal([]byte(e.owner.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied) == nil && get(applied, keys...) == nil
		})
}

// likely names the field of the CRD that would set something which no example sets: one
// named for the thing, or for a pod and its main container the nearest.
func (st *steps) likely(field, name string, orNearest bool) (found fieldpath.Path) {
	best := 0
	var visit func(at fieldpath.Path, schema map[string]any, depth int)
	visit = func(at fieldpath.Path, schema map[string]any, depth int) {
		properties := mapAt(schema, "properties")
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			path := at.Key(key)
			if !strings.HasSuffix(strings.ToLower(key), strings.ToLower(field)) {
				if lower := strings.ToLower(key); depth < 4 && !strings.Contains(lower, "claim") && !strings.Contains(lower, "storage") {
					visit(path, mapAt(properties, key), depth+1)
				}
				continue
			}
			score := 10*likeness(path.String(), name) - depth
			if orNearest && depth == 0 && key == field {
				score += 5
			}
			// An example that sets it shows that it is for something else.
			if score > best && !slices.ContainsFunc(st.examples, func(e *example) bool { return e.read(path) != nil }) {
				found, best = path, score
			}
		}
	}
	root := fieldpath.Keys("object", "spec")
	if st.examples[0].element.list != nil {
		root = fieldpath.Keys("item")
	}
	visit(root, st.schemaAt(root), 0)
	return found
}
