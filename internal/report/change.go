package report

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// briefly says who made a change and to what: "swck (container agent, volumes)".
// The JSON output has every field.
func briefly(change result.Change) string {
	var containers, others []string
	for _, field := range change.Fields {
		path, err := fieldpath.Parse(field)
		if err != nil || len(path) == 0 {
			continue
		}
		// Skip what only leads to the pod's own fields.
		for len(path) > 1 && slices.Contains([]string{"spec", "metadata", "template", "jobTemplate"}, path[0].Key) {
			path = path[1:]
		}
		switch key := path[0].Key; {
		case key != "containers" && key != "initContainers" || len(path) == 1:
			others = append(others, key)
		case len(path) == 2:
			containers = slices.Insert(containers, 0, "container "+path[1].Key)
		default:
			containers = append(containers, path[2].Key+" of "+path[1].Key)
		}
	}
	parts := slices.Compact(slices.Concat(containers, others))
	// Mutators leave their marks in annotations; what they did is elsewhere.
	if len(parts) > 1 {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "annotations" })
	}
	return change.By + " (" + some(parts) + ")"
}
