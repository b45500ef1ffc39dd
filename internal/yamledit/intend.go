package yamledit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// documentKey holds the content, since fieldpath wants a map at the root and a
// document may be a list.
const documentKey = "document"

// intent is the content that edits ask for.
type intent struct {
	root map[string]any
	// remarks are the edits whose comments are due.
	remarks []Edit
}

func newIntent(before any) *intent {
	return &intent{root: map[string]any{documentKey: runtime.DeepCopyJSONValue(before)}}
}

// add takes the edits of an object, or of the YAML in one of its strings.
func (in *intent) add(base, within fieldpath.Path, edits []Edit) error {
	base = fieldpath.Keys(documentKey).Join(base)
	if len(within) > 0 {
		return in.addWithin(base, within, edits)
	}
	for _, edit := range edits {
		if err := in.edit(base.Join(edit.Path), edit); err != nil {
			return err
		}
	}
	return nil
}

func (in *intent) addWithin(base, within fieldpath.Path, edits []Edit) error {
	value, _ := base.Join(within).Get(in.root)
	text, isText := value.(string)
	if !isText && value != nil {
		return fmt.Errorf("%s is not text", within)
	}
	changed, err := Apply([]byte(text), Locator{}, edits)
	if err != nil {
		return fmt.Errorf("within %s: %w", within, err)
	}
	if string(changed) == text {
		return nil
	}
	return in.edit(base.Join(within), Edit{Path: within, Value: string(changed)})
}

func (in *intent) edit(path fieldpath.Path, edit Edit) error {
	if edit.Delete {
		if len(edit.Path) == 0 {
			return errors.New("an edit cannot delete a whole document")
		}
		in.change(path, fieldpath.Path.Delete)
		return nil
	}
	var value any
	data, err := json.Marshal(edit.Value)
	if err == nil {
		err = utiljson.Unmarshal(data, &value)
	}
	if err != nil {
		return fmt.Errorf("set %s: %w", edit.Path, err)
	}
	if len(edit.Path) == 0 && data[0] != '{' && data[0] != '[' {
		return errors.New("a whole document must be a map or a list")
	}
	if old, ok := path.Get(in.root); edit.Comment != "" && (!ok || !equal(old, value)) {
		in.remarks = append(in.remarks, Edit{Path: landing(path, in.root)[1:], Comment: edit.Comment})
	}
	in.change(path, func(rest fieldpath.Path, fields map[string]any) map[string]any { return rest.Set(fields, value) })
	return nil
}

// change works in place on the last map on a path, since fieldpath copies all
// that it passes through.
func (in *intent) change(path fieldpath.Path, change func(fieldpath.Path, map[string]any) map[string]any) {
	parent, rest := in.root, path
	for i, value := 0, any(in.root); i < len(path) && value != nil; i++ {
		if fields, isMap := value.(map[string]any); isMap && path[i].Kind == fieldpath.ByKey {
			parent, rest = fields, path[i:]
		}
		value, _ = path[i : i+1].Get(value)
	}
	key, alone := rest[0].Key, map[string]any{}
	if value, ok := parent[key]; ok {
		alone[key] = value
	}
	delete(parent, key)
	maps.Copy(parent, change(rest, alone))
}

// landing is where a value set at path ends up: a position past a list's end
// becomes the next free one.
func landing(path fieldpath.Path, root any) fieldpath.Path {
	out := path.Join(nil)
	for i, step := range out {
		if step.Kind == fieldpath.ByIndex {
			parent, _ := out[:i].Get(root)
			list, _ := parent.([]any)
			out[i].Index = min(step.Index, len(list))
		}
	}
	return out
}
