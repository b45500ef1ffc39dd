package request

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// Locate returns v with the container and the field that a path in the request's
// object leads to. A field of a pod template is named as the pod would have it.
func (r *Request) Locate(v result.Violation, path fieldpath.Path) result.Violation {
	path = slices.Clone(path)
	for i, step := range path {
		// Validation writes the keys of a map as limits[cpu].
		if parent, _ := path[:i].Get(r.Object.Object); step.Kind == fieldpath.ByName && result.TypeOf(parent) != result.TypeArray {
			path[i].Kind = fieldpath.ByKey
		}
	}
	for i := 1; i < len(path); i++ {
		if list := path[i-1].Key; path[i].Kind != fieldpath.ByKey && (list == "containers" || list == "initContainers") {
			name, _ := path[:i+1].Key("name").Get(r.Object.Object)
			if v.Container, _ = name.(string); v.Container != "" {
				v.Field = path[i+1:].String()
				return v
			}
		}
	}
	for _, template := range []fieldpath.Path{fieldpath.Keys("spec", "jobTemplate"), fieldpath.Keys("spec", "template")} {
		if path.HasPrefix(template) && len(path) > len(template) {
			path = path[len(template):]
		}
	}
	v.Field = path.String()
	return v
}
