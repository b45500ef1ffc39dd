package settings

import (
	"encoding/json"
	"reflect"
	"strings"

	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// storedField is one field in which a setting is stored.
type storedField struct {
	// part is what of the setting the field holds: all, limits, or limits.cpu.
	part fieldpath.Path
	path fieldpath.Path
	// prefix stands before the value, as a flag's name does.
	prefix string
	// encoding is json or yaml for a document in a text, or text for a single value, and inside is the
	// value's path in that document.
	encoding string
	inside   fieldpath.Path
}

func newStoredField(key string, at fieldpath.Path, spec format.Setting, scope *expr.Scope) storedField {
	s := storedField{path: at, encoding: scope.Text(spec.Encoding), inside: scope.Path(spec.Inside)}
	if key != "" {
		s.part = fieldpath.Keys(strings.SplitN(key, ".", 2)...)
	}
	return s
}

// whole is the field's whole value, decoded. A text that does not decode stays text.
func (s storedField) whole(root map[string]any) any {
	value, _ := s.path.Get(root)
	return s.decode(value)
}

func (s storedField) decode(value any) any {
	text, ok := value.(string)
	if !ok {
		return value
	}
	text = strings.TrimPrefix(text, s.prefix)
	if s.encoding != "" {
		if decoded, err := expr.Decode(s.encoding, text); err == nil {
			return decoded
		}
	}
	return text
}

func (s storedField) read(root map[string]any) any {
	value := s.whole(root)
	if _, undecoded := value.(string); !undecoded {
		value, _ = s.inside.Get(value)
	}
	return value
}

// writes gives the edits that make the field hold value. nil empties it.
func (s storedField) writes(root map[string]any, value any) []Write {
	old := s.read(root)
	if reflect.DeepEqual(old, value) {
		return nil
	}
	if s.encoding == "" && s.prefix == "" {
		return plainWrites(s.path, old, value)
	}
	if len(s.inside) > 0 {
		text, _ := s.path.Get(root)
		inner := &Inner{s, value}
		return []Write{{Path: s.path, Value: inner.In(text), Inner: inner}}
	}
	if value == nil {
		return []Write{{Path: s.path, Delete: true}}
	}
	return []Write{{Path: s.path, Value: s.prefix + s.encode(value)}}
}

// Inner is a change to one part of a document that is stored as text.
type Inner struct {
	field storedField
	value any
}

// In returns a text with the change made.
func (i *Inner) In(text any) string {
	s := i.field
	document, _ := s.decode(text).(map[string]any)
	if i.value == nil {
		return s.prefix + s.encode(s.inside.Delete(document))
	}
	return s.prefix + s.encode(s.inside.Set(document, i.value))
}

func (s storedField) encode(value any) string {
	// Decoded JSON always encodes.
	switch s.encoding {
	case "json":
		data, _ := json.Marshal(value)
		return string(data)
	case "yaml":
		data, _ := yaml.Marshal(value)
		return string(data)
	}
	return quantity.Text(value)
}

// plainWrites touches only the keys that differ, so that the rest keeps its
// comments and spelling.
func plainWrites(at fieldpath.Path, old, value any) []Write {
	oldFields, _ := old.(map[string]any)
	fields, _ := value.(map[string]any)
	switch {
	case reflect.DeepEqual(old, value):
		return nil
	case value == nil:
		return []Write{{Path: at, Delete: true}}
	case len(fields) == 0 || (oldFields == nil && old != nil):
		return []Write{{Path: at, Value: value}}
	}
	var writes []Write
	for _, key := range keysOf(oldFields, fields) {
		writes = append(writes, plainWrites(at.Key(key), oldFields[key], fields[key])...)
	}
	return writes
}
