// Package yamledit changes values in a user's YAML or JSON file by splicing
// its text, so that every other line stays as it is. Values mean what they mean
// to kubectl and Helm, which is YAML 1.1.
//
// Every result is parsed again and compared with what the edits should give;
// Apply refuses rather than returns anything else. An edit never reaches other
// places through an anchor: where it would, the alias gets a copy of the old
// value. It imports only fieldpath.
package yamledit

import (
	"encoding/json"
	"errors"
	"fmt"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Edit is one change, with the meaning of fieldpath's Set and Delete: missing
// parents are made, and a list element that does not exist is appended.
type Edit struct {
	Path fieldpath.Path
	// Value is anything that encodes as JSON. Nil writes null. A map or a list
	// replaces the old one, of which only the parts that differ are rewritten.
	Value  any
	Delete bool
	// Comment goes at the end of the value's first line, if the value changes
	// and the file is not JSON.
	Comment string
}

// Locator says what the paths of edits start from. The zero value is the only
// document of a file, which may be empty.
type Locator struct {
	// File is the file's name, if known. A blank file or a bare {} stays JSON
	// only when the name ends in .json.
	File string
	// Line is the first line of a document or of a List's item.
	Line int
	// Kind and Name tell apart objects that start on the same line.
	Kind, Name string
	// Within leads from there to a string that itself holds YAML, such as an
	// Argo CD Application's values. The edits then apply to that YAML.
	Within fieldpath.Path
}

// Apply returns data with the edits made, in order. Its errors do not name the
// file, which the caller quotes.
func Apply(data []byte, at Locator, edits []Edit) ([]byte, error) {
	text, encode, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	doc, base, err := locate(text, at)
	if err != nil {
		return nil, err
	}
	before, err := doc.decode()
	if err != nil {
		return nil, err
	}
	if len(at.Within) > 0 {
		if edits, err = editsWithin(before, base, at.Within, edits); err != nil {
			return nil, err
		}
	}
	want, remarks, err := intend(before, base, edits)
	if err != nil {
		return nil, err
	}
	changed, err := doc.become(before, want, remarks)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", doc.line, err)
	}
	return encode(text[:doc.offset] + changed + text[doc.offset+len(doc.text):])
}

// editsWithin turns edits of the YAML in a string into one edit of the string.
func editsWithin(content any, base, within fieldpath.Path, edits []Edit) ([]Edit, error) {
	value, _ := base.Join(within).Get(content)
	text, isText := value.(string)
	if !isText && value != nil {
		return nil, fmt.Errorf("%s is not text", within)
	}
	changed, err := Apply([]byte(text), Locator{}, edits)
	if err != nil {
		return nil, fmt.Errorf("within %s: %w", within, err)
	}
	if string(changed) == text {
		return nil, nil
	}
	return []Edit{{Path: within, Value: string(changed)}}, nil
}

// intend returns the content that the edits ask for, and the edits whose
// comments are due.
func intend(before any, base fieldpath.Path, edits []Edit) (want any, remarks []Edit, err error) {
	// fieldpath wants a map at the root, and a document may be a list.
	const key = "document"
	root := map[string]any{key: before}
	for _, edit := range edits {
		path := fieldpath.Keys(key).Join(base).Join(edit.Path)
		if edit.Delete {
			if len(edit.Path) == 0 {
				return nil, nil, errors.New("an edit cannot delete a whole document")
			}
			root = path.Delete(root)
			continue
		}
		var value any
		data, err := json.Marshal(edit.Value)
		if err == nil {
			err = utiljson.Unmarshal(data, &value)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("set %s: %w", edit.Path, err)
		}
		if len(edit.Path) == 0 && data[0] != '{' && data[0] != '[' {
			return nil, nil, errors.New("a whole document must be a map or a list")
		}
		if old, ok := path.Get(root); edit.Comment != "" && (!ok || !equal(old, value)) {
			remarks = append(remarks, Edit{Path: landing(path, root)[1:], Comment: edit.Comment})
		}
		root = path.Set(root, value)
	}
	return root[key], remarks, nil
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
