package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// target is a field of a container, or of the pod where container is empty. An
// empty field stands for all that a copied template holds.
type target struct{ container, field string }

// AddCopy records that the pod, or one of its containers, starts as a copy of a
// field of the owner. part is the path in the pod of what is copied, or nil for a container.
func (s Settings) AddCopy(container string, part, from fieldpath.Path) {
	s.copies[target{container, part.String()}] = from
	if container != "" {
		s.containers[container] = &resources{layers: []*layer{s.copied(from.Join(Resources))}}
	}
}

func (s Settings) copied(from fieldpath.Path) *layer {
	content, _ := from.Get(s.from.Content)
	return &layer{merge: format.ByKey, object: s.from.Owner, root: s.from.Content, stored: []storedField{{path: from}}, content: content}
}

// AddFields records the settings of a container's fields, or of the pod's. The
// first entry for a field wins.
func (s Settings) AddFields(container string, specs []format.FieldSetting, scope *expr.Scope) {
	for _, spec := range slices.Backward(specs) {
		if !scope.True(spec.When) {
			continue
		}
		for _, name := range spec.Names(container != "") {
			l := s.layer(spec.Setting, scope)
			if l == nil || !s.addStored(l, format.Layer{Setting: spec.Setting, Paths: spec.Paths}, scope) {
				continue
			}
			if spec.Under != "" {
				l.stored = []storedField{newStoredField("", scope.Path(spec.Under).Key(name), spec.Setting, scope)}
			}
			field, merge := fieldpath.Keys(name), format.ByBlock
			if container == "" && (name == "labels" || name == "annotations") {
				field, merge = fieldpath.Keys("metadata", name), format.ByKey
			} else if container == "" {
				field = fieldpath.Keys("spec", name)
			}
			l.merge, l.content = scope.OneOf(cmp.Or(spec.Merge, merge), format.ByBlock, format.ByKey), l.read()
			s.fields[target{container, field.String()}] = l
		}
	}
}

// For returns the settings, once the pod that they lead to is finished.
func (s Settings) For(pod map[string]any) Settings {
	s.pod = pod
	return s
}

// field returns the setting of a field other than a container's resources, or nil.
func (s Settings) field(container string, field fieldpath.Path) *layer {
	if l := s.fields[target{container, field.String()}]; l != nil {
		return l
	}
	for n := range len(field) {
		if from, ok := s.copies[target{container, field[:n].String()}]; ok {
			return s.copied(from.Join(field[n:]))
		}
	}
	return nil
}

// current is the value that the producer gives a field now.
func (s Settings) current(container string, field fieldpath.Path) any {
	for _, list := range []string{"initContainers", "containers"} {
		if c, ok := fieldpath.Keys("spec", list).Named(container).Get(s.pod); ok && container != "" {
			value, _ := field.Get(c)
			return value
		}
	}
	value, _ := field.Get(s.pod)
	return value
}

func (s Settings) fieldWrites(container string, field fieldpath.Path, value any) ([]Write, error) {
	l, name := s.field(container, field), field[len(field)-1].Key
	if l == nil {
		return nil, fmt.Errorf("no setting is known for %s", name)
	} else if len(l.stored) == 0 {
		return nil, errors.New(s.none(l.note).Note)
	}
	have, inParts := s.current(container, field), len(l.stored[0].part) > 0
	if inParts && name == "image" {
		have, value = imageParts(have), imageParts(value)
	}
	wanted, isMap := value.(map[string]any)
	if !isMap || !inParts && l.merge == format.ByBlock {
		return l.writes(value), nil
	}
	// The producer lays the setting over values of its own, so only what differs is written.
	content, _ := l.content.(map[string]any)
	for _, at := range fieldpath.Changed(expr.Merge(map[string]any{}, have), wanted) {
		if i := slices.IndexFunc(l.stored, func(f storedField) bool { return at.HasPrefix(f.part) }); i >= 0 {
			at = at[:max(len(l.stored[i].part), 1)]
		}
		v, _ := at.Get(wanted)
		switch _, isStored := at.Get(content); {
		case !l.holds(at) || v == nil && !isStored:
			return nil, fmt.Errorf("no setting of %s can change %s", s.from.Title, fieldpath.Keys(name).Join(at))
		case v == nil:
			content = at.Delete(content)
		default:
			content = at.Set(content, v)
		}
	}
	return l.writes(content), nil
}

// imageParts splits an image for a producer that takes its repository and tag apart.
func imageParts(image any) map[string]any {
	repository, tag := format.SplitImage(quantity.Text(image))
	return map[string]any{"repository": repository, "tag": tag}
}
