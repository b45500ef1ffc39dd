package kustomize

import "podtailor.dev/podtailor/internal/fieldpath"

// keepEmpty puts back the empty fields of an object that Kustomize tidied away.
// They mean nothing, and without them a first patch would seem to change more
// than it does.
func keepEmpty(before, after map[string]any) map[string]any {
	var visit func(at fieldpath.Path, value any)
	visit = func(at fieldpath.Path, value any) {
		switch value := value.(type) {
		case []any:
			for i, element := range value {
				visit(at.Element(value, i), element)
			}
		case map[string]any:
			kept, _ := at.Get(after)
			fields, ok := kept.(map[string]any)
			if !ok {
				return
			}
			for key, child := range value {
				_, isThere := fields[key]
				switch {
				case isThere:
					visit(at.Key(key), child)
				case (child == nil && !holdsEntries(at)) || (key == "annotations" && isEmptyMap(child)):
					after = at.Key(key).Set(after, child)
				}
			}
		}
	}
	visit(nil, before)
	return after
}

// holdsEntries reports whether a null in the map at path is an entry with a zero
// value, as a null limit is, rather than a field left out.
func holdsEntries(path fieldpath.Path) bool {
	if len(path) == 0 {
		return false
	}
	switch path[len(path)-1].Key {
	case "limits", "requests", "labels", "matchLabels", "annotations", "nodeSelector", "data":
		return true
	}
	return false
}
