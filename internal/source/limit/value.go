package limit

import (
	"reflect"
	"slices"
	"unsafe"
)

// scale measures a value as it would be written out. A template can make one
// that is small in memory and has no end: a map that holds itself, or a list
// that holds another twice, sixty times over.
type scale struct {
	maxEntries     int
	entries, bytes int
	// open are the maps that the walk is within.
	open []unsafe.Pointer
	// once, unless it is nil, holds the maps seen so far, and makes each count once.
	once map[unsafe.Pointer]bool
}

func (s *scale) add(v reflect.Value, depth int) error {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	s.entries++
	s.bytes += depth
	kind := v.Kind()
	if kind == reflect.String || (kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8) {
		s.bytes, kind = s.bytes+v.Len(), reflect.String
	}
	switch {
	case s.entries > s.maxEntries:
		return errEntries(s.maxEntries)
	case s.bytes > MaxOutput:
		return ErrOutput
	case depth > MaxValueDepth:
		return errValueDepth
	case kind == reflect.Slice:
		for i := range v.Len() {
			if err := s.add(v.Index(i), depth+1); err != nil {
				return err
			}
		}
	case kind == reflect.Map:
		return s.addMap(v, depth)
	}
	return nil
}

func (s *scale) addMap(v reflect.Value, depth int) error {
	if s.once != nil {
		if s.once[v.UnsafePointer()] {
			return nil
		}
		s.once[v.UnsafePointer()] = true
	}
	if slices.Contains(s.open, v.UnsafePointer()) {
		return errCycle
	}
	s.open = append(s.open, v.UnsafePointer())
	for entry := v.MapRange(); entry.Next(); {
		s.bytes += len(entry.Key().String())
		if err := s.add(entry.Value(), depth+1); err != nil {
			return err
		}
	}
	s.open = s.open[:len(s.open)-1]
	return nil
}

// addOverlap measures where two maps both hold a map, which is as far as a merge
// of them goes. Charts merge their whole context often, and it may hold itself.
func (s *scale) addOverlap(a, b reflect.Value, depth int) error {
	if a.Kind() == reflect.Interface {
		a = a.Elem()
	}
	if b.Kind() == reflect.Interface {
		b = b.Elem()
	}
	if a.Kind() != reflect.Map || b.Kind() != reflect.Map || a.Type().Key() != b.Type().Key() {
		return nil
	}
	if s.entries++; s.entries > s.maxEntries {
		return errEntries(s.maxEntries)
	}
	if depth > MaxValueDepth {
		return errValueDepth
	}
	for entry := b.MapRange(); entry.Next(); {
		if err := s.addOverlap(a.MapIndex(entry.Key()), entry.Value(), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// weigh stops the render unless all the values can be written out.
func (r *run) weigh(values []reflect.Value) error {
	return r.weighOn(scale{maxEntries: MaxEntries}, values)
}

// weighCompared is for a deep comparison, which copes with a map that holds itself.
func (r *run) weighCompared(values []reflect.Value) error {
	return r.weighOn(scale{maxEntries: MaxEntries, once: map[unsafe.Pointer]bool{}}, values)
}

func (r *run) weighOn(s scale, values []reflect.Value) error {
	for _, v := range values {
		if err := s.add(v, 0); err != nil {
			return r.stop(err)
		}
	}
	return r.err()
}

// weighMerge takes a merge's arguments: a map, and a list of more.
func (r *run) weighMerge(args []reflect.Value) error {
	s, earlier := scale{maxEntries: MaxEntries}, []reflect.Value{args[0]}
	for _, next := range args[1].Seq2() {
		for _, other := range earlier {
			if err := s.addOverlap(other, next, 0); err != nil {
				return r.stop(err)
			}
		}
		earlier = append(earlier, next)
	}
	return r.err()
}

// weighKeys takes dict's arguments, of which only the keys are written out.
func (r *run) weighKeys(args []reflect.Value) error {
	var keys []reflect.Value
	for i := 0; i < args[0].Len(); i += 2 {
		if key := args[0].Index(i).Elem(); key.Kind() != reflect.String {
			keys = append(keys, key)
		}
	}
	return r.weigh(keys)
}
