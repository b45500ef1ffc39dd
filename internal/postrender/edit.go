package postrender

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/yamledit"
)

// spliceBudget bounds edits times bytes, which is what splicing costs. Past it,
// as for a long List, a document is written anew and loses its comments.
const spliceBudget = 8 << 20

// edited returns the document's text with the edits of each of its objects.
func (d document) edited(edits [][]yamledit.Edit) ([]byte, error) {
	count := 0
	for _, own := range edits {
		count += len(own)
	}
	if count == 0 {
		return d.text, nil
	}
	data, err := manifest.Text(d.text)
	isJSON := json.Valid(data)
	if err == nil && !isJSON {
		data, err = yaml.YAMLToJSON(data)
	}
	var content map[string]any
	if err == nil {
		err = utiljson.Unmarshal(data, &content)
	}
	if err != nil {
		return nil, err
	}
	places := objectsIn(nil, content)
	if count*len(d.text) > spliceBudget {
		for i, place := range places {
			place.edit(edits[i])
		}
		return d.encode(content, isJSON)
	}
	var all []yamledit.Edit
	for i, place := range places {
		for _, edit := range edits[i] {
			edit.Path = place.path.Join(edit.Path)
			all = append(all, edit)
		}
	}
	return yamledit.Apply(d.text, yamledit.Locator{}, all)
}

func (d document) encode(content map[string]any, isJSON bool) ([]byte, error) {
	if isJSON {
		return json.MarshalIndent(content, "", "  ")
	}
	data, err := yaml.Marshal(content)
	if bytes.HasPrefix(d.text, []byte("---")) {
		data = append([]byte("---\n"), data...)
	}
	return data, err
}

// place is one object within a document: its root, or an item of a List.
type place struct {
	path   fieldpath.Path
	fields map[string]any
}

// objectsIn lists objects in the order that manifest.Read gives them.
func objectsIn(at fieldpath.Path, content any) []place {
	fields, _ := content.(map[string]any)
	kind, _ := fields["kind"].(string)
	value, hasItems := fields["items"]
	if kind != "List" && (!hasItems || !strings.HasSuffix(kind, "List")) {
		return []place{{at, fields}}
	}
	var out []place
	items, _ := value.([]any)
	for i, item := range items {
		out = append(out, objectsIn(at.Key("items").Index(i), item)...)
	}
	return out
}

// edit changes the object where it is, so that its List need not be copied.
func (p place) edit(edits []yamledit.Edit) {
	after := maps.Clone(p.fields)
	for _, edit := range edits {
		if edit.Delete {
			after = edit.Path.Delete(after)
		} else {
			after = edit.Path.Set(after, edit.Value)
		}
	}
	clear(p.fields)
	maps.Copy(p.fields, after)
}
