package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
)

// Trace finds the chart value that put value at path in one of the release's
// objects. Values that look like it are changed one at a time, and the answer
// is the first whose change arrives there.
func (r *Release) Trace(ctx context.Context, object *manifest.Object, path fieldpath.Path, value any) (ValueRef, bool) {
	effective, err := r.Effective()
	if err != nil {
		return ValueRef{}, false
	}
	candidates := r.spelledLike(effective, path, value)
	for _, candidate := range candidates[:min(len(candidates), maxExperiments)] {
		current, _ := candidate.Get(effective)
		// A list replaces its default whole, so it is restated.
		values := r.Values
		if i := slices.IndexFunc(candidate, func(s fieldpath.Step) bool { return s.Kind != fieldpath.ByKey }); i > 0 {
			list, _ := candidate[:i].Get(effective)
			values = candidate[:i].Set(values, list)
		}
		marker := markerFor(current)
		objects, err := r.Probe(ctx, candidate.Set(values, marker))
		if err != nil {
			continue
		}
		if other := sameObjectIn(objects, object); other != nil {
			if arrived, _ := path.Get(other.Object); spelling(arrived) == spelling(marker) {
				return r.Where(candidate)
			}
		}
	}
	return ValueRef{}, false
}

// spelledLike lists the values that are spelled like value: the user's first, and
// among equals those under the same key.
func (r *Release) spelledLike(effective map[string]any, path fieldpath.Path, value any) []fieldpath.Path {
	var found []fieldpath.Path
	wanted := spelling(value)
	eachValue(effective, func(at fieldpath.Path, candidate any) {
		if isStructured(candidate) == isStructured(value) && spelling(candidate) == wanted {
			found = append(found, at)
		}
	})
	rank := func(at fieldpath.Path) int {
		rank := 0
		if _, given := at.Get(r.Values); !given {
			rank += 2
		}
		if len(path) == 0 || at[len(at)-1] != path[len(path)-1] {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(found, func(a, b fieldpath.Path) int { return rank(a) - rank(b) })
	return found
}

// spelling is equal for values that a template can turn into one another by
// quoting, unquoting or indenting them.
func spelling(value any) string {
	if text, ok := value.(string); ok {
		return strings.Join(strings.Fields(text), " ")
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(data)
}

// markerFor returns another value of the same type.
func markerFor(value any) any {
	const marker = "podtailor-marker"
	switch value := value.(type) {
	case bool:
		return !value
	case int64:
		return int64(7919)
	case float64:
		return float64(7919)
	case []any:
		return append(slices.Clone(value), marker)
	case map[string]any:
		return fieldpath.Keys(marker).Set(value, marker)
	}
	return marker
}
