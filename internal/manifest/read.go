package manifest

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// ErrNotManifest marks a file that is well formed but holds no Kubernetes
// object, such as a values file. Whoever walks a directory skips such files.
var ErrNotManifest = errors.New("not a Kubernetes object: it has no apiVersion and kind")

// Text returns a file's bytes as UTF-8 without a byte order mark, as kubectl
// reads them.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return text, err
}

// Read returns the objects in a YAML or JSON stream, with Lists flattened.
// Errors name the line but not the file, which the caller quotes.
func Read(file string, data []byte) ([]*Object, error) {
	objects, err := ReadRendered(file, data)
	for _, o := range objects {
		if err := checkSeparators(o); err != nil {
			return nil, err
		}
	}
	return objects, err
}

// ReadRendered is Read for a chart's output. Of two objects that run together it
// keeps the last, as Helm does.
func ReadRendered(file string, data []byte) ([]*Object, error) {
	docs, err := documents(data)
	if err != nil {
		return nil, err
	}
	var objects []*Object
	strayLine := 0
	for _, doc := range docs {
		content, err := doc.decode()
		if err != nil {
			return nil, err
		}
		if content == nil {
			continue
		}
		if !meantAsObject(content) {
			if strayLine == 0 {
				strayLine = doc.contentLine()
			}
			continue
		}
		object := &Object{Origin: result.Origin{File: file, Line: doc.contentLine()}, doc: doc, repeats: doc.repeats}
		if objects, err = flatten(objects, object, content); err != nil {
			return nil, err
		}
	}
	switch {
	case strayLine > 0 && len(objects) == 0:
		return nil, fmt.Errorf("line %d: %w", strayLine, ErrNotManifest)
	case strayLine > 0:
		// Not ErrNotManifest: skipping this file would lose its other objects.
		return nil, fmt.Errorf("line %d: the document has no apiVersion and kind", strayLine)
	}
	return objects, nil
}

// Check reports the first fault of syntax, or a limit that is passed, in a YAML
// or JSON file of any shape.
func Check(data []byte) error {
	docs, err := documents(data)
	if err != nil {
		return err
	}
	for _, doc := range docs {
		if _, err := doc.decode(); err != nil {
			return err
		}
	}
	return nil
}

// ReadStrict fills a Go struct from a file of podtailor's own, such as its
// config, which holds one document or none. An unknown field or a repeated key is an error.
// The object that it returns serves to find lines.
func ReadStrict(file string, data []byte, into any) (*Object, error) {
	docs, err := documents(data)
	if err != nil {
		return nil, err
	}
	o := New(nil, result.Origin{File: file, Line: 1})
	for _, doc := range docs {
		content, err := doc.decode()
		fields, isMap := content.(map[string]any)
		switch {
		case err != nil:
			return nil, err
		case content == nil:
		case !isMap:
			return nil, fmt.Errorf("line %d: the document is %s where a map is needed", doc.contentLine(), Describe(content))
		case o.doc != nil:
			return nil, fmt.Errorf("line %d: the file may hold only one document", doc.contentLine())
		case len(doc.repeats) > 0:
			return nil, fmt.Errorf("line %d: %s", doc.repeats[0].Line, doc.repeats[0])
		default:
			o.Object, o.doc = fields, doc
		}
	}
	if _, faults := Conform(o.Object, into); len(faults) > 0 {
		return nil, fmt.Errorf("line %d: %s", o.Locate(faults[0].Path).Line, faults[0])
	}
	return o, o.Decode(into)
}

func documents(data []byte) ([]*document, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	return split(text)
}

// meantAsObject tells an object with a missing field from a file of another
// kind: Chart.yaml has an apiVersion, and many values files have a kind.
func meantAsObject(content any) bool {
	fields, _ := content.(map[string]any)
	present := 0
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		if _, ok := fields[key]; ok {
			present++
		}
	}
	return present >= 2
}

// flatten appends the object, or its items when it is a List.
func flatten(objects []*Object, o *Object, content any) ([]*Object, error) {
	var ok bool
	if o.Object, ok = content.(map[string]any); !ok {
		return nil, fmt.Errorf("line %d: a List item is %s where an object is needed", o.Origin.Line, Describe(content))
	}
	for _, key := range []string{"apiVersion", "kind"} {
		if text, _ := o.Object[key].(string); text == "" {
			return nil, fmt.Errorf("line %d: the object has no %s", o.Origin.Line, key)
		}
	}
	if o.GroupVersionKind().Empty() {
		return nil, fmt.Errorf("line %d: apiVersion %q is not GROUP/VERSION", o.Origin.Line, o.GetAPIVersion())
	}
	value, hasItems := o.Object["items"]
	itemKind, isList := strings.CutSuffix(o.GetKind(), "List")
	if !isList || (!hasItems && itemKind != "") {
		return append(objects, o), nil
	}
	if err := checkSeparators(o); err != nil {
		return nil, err
	}
	items, ok := value.([]any)
	if !ok && value != nil {
		return nil, fmt.Errorf("line %d: items is %s where a list is needed", o.Origin.Line, Describe(value))
	}
	for i, content := range items {
		at := fieldpath.Keys("items").Index(i)
		// The items of a typed list, such as a PodList, carry no kind of their own.
		if fields, ok := content.(map[string]any); ok && itemKind != "" && fields["kind"] == nil {
			fields["apiVersion"], fields["kind"] = o.GetAPIVersion(), itemKind
		}
		var err error
		item := &Object{Origin: o.Locate(at), doc: o.doc, within: o.within.Join(at), repeats: repeatsWithin(o.repeats, at)}
		if objects, err = flatten(objects, item, content); err != nil {
			return nil, err
		}
	}
	return objects, nil
}
