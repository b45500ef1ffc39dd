// Package memo remembers the results of slow work, so that it is done once however
// many goroutines ask.
package memo

import (
	"maps"
	"slices"
	"sync"
)

// Map holds one result a key, errors included. The zero value is empty.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]func() (V, error)
}

// Get returns the result for key, calling work when there is none yet.
func (m *Map[K, V]) Get(key K, work func() (V, error)) (V, error) {
	m.mu.Lock()
	result, ok := m.results[key]
	if !ok {
		if m.results == nil {
			m.results = map[K]func() (V, error){}
		}
		result = sync.OnceValues(work)
		m.results[key] = result
	}
	m.mu.Unlock()
	return result()
}

// Keys lists the keys that have been asked for, in no order.
func (m *Map[K, V]) Keys() []K {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.results))
}
