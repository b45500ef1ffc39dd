package producer

import (
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/quantity"
)

// The merge rules: how much of what lies below it a layer replaces.
const (
	byKey   = "key"
	byList  = "list"
	byBlock = "block"
)

// What a layer's text does when it is no quantity.
const (
	invalidStays   = "stays"
	invalidRemoves = "removes"
	invalidVoids   = "voids"
)

// stack is the sources of one container's resources. Later layers win.
type stack struct {
	layers []*layer
	// note says why there is no setting.
	note string
}

// layer is one source of resources, or the setting of one placement field.
type layer struct {
	merge     string
	removedBy *string
	invalid   string
	// unset lists the texts that count as no value.
	unset []string
	// compute gives a layer that nobody can set, from the layers below it.
	compute func(below any) any

	// object holds the slots, and is nil when the pod itself does. root is its content.
	object   *manifest.Object
	root     map[string]any
	slots    []slot
	content  any
	requires []Write
	// prepare holds the writes without which the layer has no effect. root and
	// content are as after them.
	prepare []Write
	note    string
}

func (d *draft) stack(c containerSpec, scope *expr.Scope) *stack {
	s := &stack{note: scope.Text(c.Note)}
	for _, spec := range c.Resources {
		if !scope.True(spec.When) {
			continue
		}
		l := d.layer(spec.placeSpec, scope)
		if l == nil {
			continue
		}
		l.merge, l.removedBy, l.unset = choose(scope, spec.Merge, byKey, byList, byBlock), spec.RemovedBy, spec.Unset
		l.invalid = choose(scope, spec.Invalid, invalidStays, invalidRemoves, invalidVoids)
		if spec.Value != nil {
			l.compute = func(below any) any {
				return scope.With("resources", expr.Merge(map[string]any{}, below)).Render(spec.Value)
			}
		} else if !d.addSlots(l, spec, scope) {
			continue
		}
		l.prepare = l.render(spec.Prepare, scope)
		for _, w := range l.prepare {
			l.root = w.Path.Set(l.root, w.Value)
		}
		l.content = l.read()
		s.layers = append(s.layers, l)
	}
	return s
}

// layer returns nil when the setting's object is not known.
func (d *draft) layer(spec placeSpec, scope *expr.Scope) *layer {
	l := &layer{object: d.owner, root: d.object, note: scope.Text(spec.Note)}
	if spec.Object != "" {
		named := manifest.Object{}
		named.Object = mapOf(scope.Render(spec.Object), scope)
		if d.owner == nil || named.Ref() != d.owner.Ref() {
			l.object = d.catalogue.set.Get(named.Group(), named.GetKind(), named.GetNamespace(), named.GetName())
			if l.object == nil || named.GetKind() == "Secret" {
				return nil
			}
			l.root = l.object.Object
		}
	}
	if spec.Path != "" {
		l.slots = []slot{newSlot("", path(scope, spec.Path), spec, scope)}
	}
	l.requires = l.render(spec.Requires, scope)
	return l
}

// render turns paths with values into writes, leaving out those without a value.
func (l *layer) render(values map[string]any, scope *expr.Scope) []Write {
	var writes []Write
	for _, text := range slices.Sorted(maps.Keys(values)) {
		if value := scope.Render(values[text]); value != nil {
			writes = append(writes, Write{Object: l.object, Path: path(scope, text), Value: value})
		}
	}
	return writes
}

// addSlots reports false when the slots are in an operator that is not known.
func (d *draft) addSlots(l *layer, spec layerSpec, scope *expr.Scope) bool {
	for _, key := range slices.Sorted(maps.Keys(spec.Paths)) {
		l.slots = append(l.slots, newSlot(key, path(scope, spec.Paths[key]), spec.placeSpec, scope))
	}
	if spec.Flags == nil && spec.Env == nil {
		return true
	}
	if l.object = d.operator.object; l.object == nil {
		return false
	}
	l.root = l.object.Object
	for _, key := range slices.Sorted(maps.Keys(spec.Env)) {
		l.slots = append(l.slots, newSlot(key, d.operator.at.Key("env").Named(scope.Text(spec.Env[key])).Key("value"), spec.placeSpec, scope))
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Flags)) {
		s := newSlot(key, nil, spec.placeSpec, scope)
		s.path, s.prefix = d.operator.flagPlace(strings.TrimLeft(scope.Text(spec.Flags[key]), "-"))
		l.slots = append(l.slots, s)
	}
	return true
}

// read gives what the slots hold, in the shape of a container's resources.
func (l *layer) read() any {
	var content map[string]any
	for _, s := range l.slots {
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
	if l.invalid == invalidRemoves && !isQuantity(value) {
		return true
	}
	return l.removedBy != nil && (value == *l.removedBy || (*l.removedBy == "0" && value == int64(0)))
}

// voidedBy reports whether a value makes the producer ignore the whole layer.
func (l *layer) voidedBy(value any) bool {
	return l.invalid == invalidVoids && value != nil && !isQuantity(value)
}

func isQuantity(value any) bool {
	_, err := quantity.Parse(value)
	return err == nil
}

// place records the settings of placement fields. The first entry for a field wins.
func (d *draft) place(specs []placementSpec, scope *expr.Scope) {
	for _, spec := range slices.Backward(specs) {
		if !scope.True(spec.When) {
			continue
		}
		fields := placementFields
		if spec.Field != "" {
			fields = []Field{spec.Field}
		}
		for _, field := range fields {
			l := d.layer(spec.placeSpec, scope)
			if l == nil {
				continue
			}
			if spec.Under != "" {
				l.slots = []slot{newSlot("", path(scope, spec.Under).Join(fieldpath.Keys(string(field))), spec.placeSpec, scope)}
			}
			d.settings.fields[field] = l
		}
	}
}
