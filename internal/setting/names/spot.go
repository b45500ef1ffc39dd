package names

import (
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// spot is a place in the values. There is one for each path, so they compare as
// pointers.
type spot struct {
	path  fieldpath.Path
	value any
	below map[fieldpath.Step]*spot
	// elements holds what all has found.
	elements []*spot
}

// at is the spot one step on. A scalar has none, and gives nil.
func (s *spot) at(step fieldpath.Step) *spot {
	switch s.value.(type) {
	case nil, map[string]any, []any:
	default:
		return nil
	}
	if s.below == nil {
		s.below = map[fieldpath.Step]*spot{}
	}
	if s.below[step] == nil {
		value, _ := fieldpath.Path{step}.Get(s.value)
		s.below[step] = &spot{path: s.path.Join(fieldpath.Path{step}), value: value}
	}
	return s.below[step]
}

// all lists the spots of what the value holds.
func (s *spot) all() []*spot {
	if s.elements != nil {
		return s.elements
	}
	switch value := s.value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.elements = append(s.elements, s.at(fieldpath.Step{Key: key}))
		}
	case []any:
		for i := range value {
			s.elements = append(s.elements, s.at(fieldpath.Path(nil).Element(value, i)[0]))
		}
	}
	return s.elements
}
