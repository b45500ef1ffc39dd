package profile

import (
	"encoding/json"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
)

const recordVersion = 1

// record is the value of the changes annotation.
type record struct {
	Version int           `json:"version"`
	Changes []FieldChange `json:"changes"`
}

// record adds the changes to those of an earlier call, such as the webhook's
// first, or the post-renderer's.
func (t *tailor) record() {
	if len(t.Changes) == 0 {
		return
	}
	annotations := mapAt(t.Pod, "metadata", "annotations")
	earlier, _ := annotations[v1alpha1.ChangesAnnotation].(string)
	var r record
	if earlier == "" || json.Unmarshal([]byte(earlier), &r) != nil || r.Version != recordVersion {
		r = record{Version: recordVersion}
	}
	type subject struct{ by, field string }
	position := map[subject]int{}
	for i, change := range r.Changes {
		position[subject{change.By, change.Field}] = i
	}
	for _, change := range t.Changes {
		if i, known := position[subject{change.By, change.Field}]; known {
			r.Changes[i].To = change.To
		} else {
			r.Changes = append(r.Changes, change)
		}
	}
	data, _ := json.Marshal(r) // strings and numbers always encode

	if !t.hasRoomFor(v1alpha1.ChangesAnnotation, string(data)) {
		t.warn(t.Changes[0].By, "the changes are not recorded in %s: the pod's annotations would be too large", v1alpha1.ChangesAnnotation)
		return
	}
	t.Pod = fieldpath.Keys("metadata", "annotations", v1alpha1.ChangesAnnotation).Set(t.Pod, string(data))
}
