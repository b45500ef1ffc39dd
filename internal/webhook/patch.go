package webhook

import (
	"cmp"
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

// provenPatch returns the edits as a JSON patch, having applied it to the pod.
// The API server refuses a pod whose patch fails, whatever the failure policy.
// Its errors quote nothing, since a pod's fields may hold secrets.
func provenPatch(pod map[string]any, edits []profile.Edit) ([]byte, error) {
	var err error
	encode := func(value any) *json.RawMessage {
		data, failed := json.Marshal(value)
		err = cmp.Or(err, failed)
		return (*json.RawMessage)(&data)
	}
	patch := make(jsonpatch.Patch, len(edits))
	var touched any
	for i, edit := range edits {
		patch[i] = jsonpatch.Operation{"op": encode("remove"), "path": encode(pointer(edit.Path))}
		if !edit.Delete {
			patch[i]["op"], patch[i]["value"] = encode("add"), encode(edit.Value)
		}
		touched = copyAlong(edit.Path, pod, touched)
	}
	data, trial := *encode(patch), []byte(*encode(touched))
	if err == nil {
		trial, err = patch.Apply(trial)
	}
	if err != nil {
		return nil, errors.New("the webhook's patch does not apply")
	}
	if kjson.UnmarshalCaseSensitivePreserveInts(trial, &corev1.Pod{}) != nil {
		return nil, errors.New("the webhook's patch does not give a pod")
	}
	return data, nil
}

// copyAlong adds to into what lies in from along a path. A patch meets nothing
// else, so trying it on those parts proves as much, at a cost that does not grow
// with the pod. Lists keep their length.
func copyAlong(path fieldpath.Path, from, into any) any {
	switch from := from.(type) {
	case map[string]any:
		out, ok := into.(map[string]any)
		if !ok {
			out = map[string]any{}
		}
		if len(path) > 0 {
			if child, ok := from[path[0].Key]; ok {
				out[path[0].Key] = copyAlong(path[1:], child, out[path[0].Key])
			}
		}
		return out
	case []any:
		out, ok := into.([]any)
		if !ok {
			out = make([]any, len(from))
		}
		if len(path) > 0 && path[0].Index < len(from) {
			i := path[0].Index
			out[i] = copyAlong(path[1:], from[i], out[i])
		}
		return out
	}
	return from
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
