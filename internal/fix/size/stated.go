package size

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/quantity"
)

// Stated are the sizes that the user gives. The zero value holds none.
type Stated struct {
	// byContainer holds the sizes for all containers under the empty name.
	byContainer map[string]map[quantity.Key]Number
}

// Add reads sizes such as "requests.cpu": "100m", or for one container,
// "dind:limits.memory": "2Gi". They replace earlier ones. source names where
// the user gave them.
func (s *Stated) Add(source string, sizes map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		container, text, scoped := strings.Cut(name, ":")
		if !scoped {
			container, text = "", name
		}
		key, _ := quantity.ParseKey(text)
		if ladder(key) == nil {
			return fmt.Errorf("%s %q: the key is not requests or limits, a dot, and cpu, memory or ephemeral-storage", source, name)
		}
		q, err := quantity.Parse(sizes[name])
		if err != nil {
			return fmt.Errorf("%s %q: %w", source, name, err)
		}
		if q.Sign() <= 0 {
			return fmt.Errorf("%s %q: a size must be above zero", source, name)
		}
		if s.byContainer == nil {
			s.byContainer = map[string]map[quantity.Key]Number{}
		}
		if s.byContainer[container] == nil {
			s.byContainer[container] = map[quantity.Key]Number{}
		}
		s.byContainer[container][key] = Number{Value: q, Source: source}
	}
	return s.checkPairs(source)
}

func (s *Stated) checkPairs(source string) error {
	for _, container := range slices.Sorted(maps.Keys(s.byContainer)) {
		sizes := s.byContainer[container]
		for _, key := range quantity.Keys(sizes) {
			request := sizes[key].Value
			if limit, ok := sizes[quantity.Limit(key.Resource)]; ok && request.Cmp(limit.Value) > 0 {
				return fmt.Errorf("%s: %s of %s is above %s of %s", source, key, Spell(request), quantity.Limit(key.Resource), Spell(limit.Value))
			}
		}
	}
	return nil
}

// Containers lists the names for which sizes are given.
func (s *Stated) Containers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.byContainer)), func(name string) bool { return name == "" })
}

// For returns the sizes that hold for a container.
func (s *Stated) For(container string) map[quantity.Key]Number {
	sizes := map[quantity.Key]Number{}
	maps.Copy(sizes, s.byContainer[""])
	maps.Copy(sizes, s.byContainer[container])
	return sizes
}
