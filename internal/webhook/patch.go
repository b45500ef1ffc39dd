package webhook

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	kjson "sigs.k8s.io/json"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/profile"
)

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// provenPatch returns the edits as a JSON patch, having applied it to the pod.
// The API server refuses a pod whose patch fails, whatever the failure policy.
// Its errors quote nothing, since a pod's fields may hold secrets.
func provenPatch(pod []byte, edits []profile.Edit) ([]byte, error) {
	operations := make([]operation, len(edits))
	for i, edit := range edits {
		operations[i] = operation{Op: "add", Path: pointer(edit.Path), Value: edit.Value}
		if edit.Delete {
			operations[i].Op = "remove"
		}
	}
	data, err := json.Marshal(operations)
	var patch jsonpatch.Patch
	if err == nil {
		patch, err = jsonpatch.DecodePatch(data)
	}
	if err == nil {
		pod, err = patch.Apply(pod)
	}
	if err != nil {
		return nil, errors.New("the webhook's patch does not apply")
	}
	if kjson.UnmarshalCaseSensitivePreserveInts(pod, &corev1.Pod{}) != nil {
		return nil, errors.New("the webhook's patch does not give a pod")
	}
	return data, nil
}

func pointer(path fieldpath.Path) string {
	var b strings.Builder
	for _, step := range path {
		b.WriteByte('/')
		if step.Kind == fieldpath.ByIndex {
			b.WriteString(strconv.Itoa(step.Index))
		} else {
			b.WriteString(strings.ReplaceAll(strings.ReplaceAll(step.Key, "~", "~0"), "/", "~1"))
		}
	}
	return b.String()
}
