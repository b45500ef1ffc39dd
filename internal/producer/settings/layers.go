package settings

import (
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/rules"
)

// resources holds the sources of one container's resources. Later layers win.
type resources struct {
	layers []*layer
	// note says why there is no setting.
	note string
}

// layer is one source of resources, or the setting of one other field.
type layer struct {
	merge     string
	removedBy *string
	invalid   string
	// unset lists the texts that count as no value.
	unset []string
	// compute gives a layer that nobody can set, from the layers below it.
	compute func(below any) any

	// object holds the fields, and is nil when the pod itself does. root is its content.
	object   *manifest.Object
	root     map[string]any
	stored   []storedField
	content  any
	requires []Write
	// prepare holds the writes without which the layer has no effect. root and
	// content are as after them.
	prepare []Write
	note    string
}

// Source is what a producer at work on one object reads its settings from.
type Source struct {
	Title string
	// Owner is nil for an injector. Content is the owner's, or else the pod's.
	Owner   *manifest.Object
	Content map[string]any
	Known   *rules.Set
	// Operator is the operator's workload, or nil. Env and Flag give the path in it
	// of a variable's or flag's value, and the text that stands before that.
	Operator  *manifest.Object
	Env, Flag func(name string) (at fieldpath.Path, prefix string)
	Scope     *expr.Scope
}

// New returns settings that know nothing yet.
func New(from Source) Settings {
	return Settings{from: from, containers: map[string]*resources{}, fields: map[target]*layer{}, copies: map[target]fieldpath.Path{}}
}

// AddResources records a container's layers, and returns what they come to.
func (s Settings) AddResources(container string, c format.Container, scope *expr.Scope) any {
	if c.Resources == nil && (s.containers[container] != nil || c.Add == nil && c.Note == "") {
		return nil
	}
	r := &resources{note: scope.Text(c.Note)}
	for _, spec := range c.Resources {
		if !scope.True(spec.When) {
			continue
		}
		l := s.layer(spec.Setting, scope)
		if l == nil {
			continue
		}
		l.merge, l.removedBy, l.unset = scope.OneOf(spec.Merge, format.ByKey, format.ByList, format.ByBlock), spec.RemovedBy, spec.Unset
		l.invalid = scope.OneOf(spec.Invalid, format.InvalidStays, format.InvalidRemoves, format.InvalidVoids)
		if spec.Value != nil {
			l.compute = func(below any) any {
				return scope.With("resources", expr.Merge(map[string]any{}, below)).Render(spec.Value)
			}
		} else if !s.addStored(l, spec, scope) {
			continue
		}
		l.prepare = l.render(spec.Prepare, scope)
		for _, w := range l.prepare {
			l.root = w.Path.Set(l.root, w.Value)
		}
		l.content = l.read()
		r.layers = append(r.layers, l)
	}
	s.containers[container] = r
	return r.resolve(nil)
}

// layer returns nil when the setting's object is not known.
func (s Settings) layer(spec format.Setting, scope *expr.Scope) *layer {
	l := &layer{object: s.from.Owner, root: s.from.Content, note: scope.Text(spec.Note)}
	if spec.Object != "" {
		named := manifest.Object{}
		named.Object = scope.Map(scope.Render(spec.Object))
		if s.from.Owner == nil || named.Ref() != s.from.Owner.Ref() {
			l.object = s.from.Known.Get(named.Group(), named.GetKind(), named.GetNamespace(), named.GetName())
			if l.object == nil || named.GetKind() == "Secret" {
				return nil
			}
			l.root = l.object.Object
		}
	}
	if spec.Path != "" {
		l.stored = []storedField{newStoredField("", scope.Path(spec.Path), spec, scope)}
	}
	l.requires = l.render(spec.Requires, scope)
	return l
}

// render turns paths with values into writes, leaving out those without a value.
func (l *layer) render(values map[string]any, scope *expr.Scope) []Write {
	var writes []Write
	for _, text := range slices.Sorted(maps.Keys(values)) {
		if value := scope.Render(values[text]); value != nil {
			writes = append(writes, Write{Object: l.object, Path: scope.Path(text), Value: value})
		}
	}
	return writes
}

// addStored reports false when the fields are in an operator that is not known.
func (s Settings) addStored(l *layer, spec format.Layer, scope *expr.Scope) bool {
	for _, key := range slices.Sorted(maps.Keys(spec.Paths)) {
		l.stored = append(l.stored, newStoredField(key, scope.Path(spec.Paths[key]), spec.Setting, scope))
	}
	if spec.Flags == nil && spec.Env == nil {
		return true
	}
	if l.object = s.from.Operator; l.object == nil {
		return false
	}
	l.root = l.object.Object
	names, find := spec.Flags, s.from.Flag
	if spec.Env != nil {
		names, find = spec.Env, s.from.Env
	}
	for _, key := range slices.Sorted(maps.Keys(names)) {
		f := newStoredField(key, nil, spec.Setting, scope)
		f.path, f.prefix = find(strings.TrimLeft(scope.Text(names[key]), "-"))
		l.stored = append(l.stored, f)
	}
	return true
}

// read gives what the fields hold, in the shape that it has in the pod.
func (l *layer) read() any {
	var content map[string]any
	for _, s := range l.stored {
		value := s.read(l.root)
		if len(s.part) == 0 && value != "" && !l.ignores(value) {
			return value
		} else if len(s.part) == 0 {
			return nil
		}
		if value != nil && (value != "" || l.removes(value)) && !l.ignores(value) {
			content = s.part.Set(content, value)
		}
	}
	if content == nil {
		return nil
	}
	return content
}

func (l *layer) ignores(value any) bool {
	return len(l.unset) > 0 && slices.Contains(l.unset, quantity.Text(value))
}

func (l *layer) removes(value any) bool {
	if l.invalid == format.InvalidRemoves && !isQuantity(value) {
		return true
	}
	return l.removedBy != nil && (value == *l.removedBy || (*l.removedBy == "0" && value == int64(0)))
}

// removal is the value that removes a key, for a layer that has one.
func (l *layer) removal() any {
	if *l.removedBy == "null" {
		return nil
	}
	return *l.removedBy
}

// voidedBy reports whether a value makes the producer ignore the whole layer.
func (l *layer) voidedBy(value any) bool {
	return l.invalid == format.InvalidVoids && value != nil && !isQuantity(value)
}

func isQuantity(value any) bool {
	_, err := quantity.Parse(value)
	return err == nil
}
