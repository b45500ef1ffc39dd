package argocd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// combination is a matrix or a merge.
type combination struct {
	Generators []map[string]any `json:"generators"`
	MergeKeys  []string         `json:"mergeKeys"`
}

// matrix runs the second generator once for each result of the first, whose
// parameters it may use and which win.
func (s *set) matrix(ctx context.Context, at fieldpath.Path, generators []map[string]any) ([]params, error) {
	if len(generators) != 2 {
		return nil, fmt.Errorf("a matrix takes two generators, not %d", len(generators))
	}
	firsts, err := s.generate(ctx, at.Index(0), generators[0])
	if err != nil {
		return nil, err
	}
	var all []params
	for _, first := range firsts {
		filled, err := s.fillGenerator(ctx, generators[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := s.generate(ctx, at.Index(1), filled)
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			if key, clash := clashing(first, second); clash && !s.spec.GoTemplate {
				return nil, fmt.Errorf("both generators of a matrix set %q, which Argo CD allows only with goTemplate", key)
			}
			all = append(all, loader.MergeMaps(second, first))
		}
		if len(all) > MaxGenerated {
			return nil, errTooMany
		}
	}
	return all, nil
}

func clashing(a, b params) (string, bool) {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if text, ok := b[key].(string); ok && a[key] != text {
			return key, true
		}
	}
	return "", false
}

// fillGenerator leaves those of a generator's values for later that use
// parameters of its own.
func (s *set) fillGenerator(ctx context.Context, generator map[string]any, p params) (map[string]any, error) {
	strict := *s
	strict.spec.GoTemplateOptions = []string{"missingkey=error"}
	var paths []fieldpath.Path
	rest := generator
	for _, path := range valuesIn(nil, generator) {
		value, _ := path.Get(generator)
		if _, err := strict.fill(ctx, map[string]any{"": value}, p); err != nil {
			paths, rest = append(paths, path), path.Delete(rest)
		}
	}
	filled, err := s.fill(ctx, rest, p)
	for _, path := range paths {
		value, _ := path.Get(generator)
		filled = path.Set(filled, value)
	}
	return filled, err
}

// valuesIn lists the entries of a generator's values, and of those within it.
func valuesIn(at fieldpath.Path, generator map[string]any) []fieldpath.Path {
	var paths []fieldpath.Path
	for kind, content := range generator {
		fields, _ := content.(map[string]any)
		values, _ := fields["values"].(map[string]any)
		for key := range values {
			paths = append(paths, at.Key(kind, "values", key))
		}
		within, _ := fields["generators"].([]any)
		for i, inner := range within {
			inner, _ := inner.(map[string]any)
			paths = append(paths, valuesIn(at.Key(kind, "generators").Index(i), inner)...)
		}
	}
	return paths
}

// merge overrides the first generator's results with those of the others that
// have the same keys.
func (s *set) merge(ctx context.Context, at fieldpath.Path, c *combination) ([]params, error) {
	if len(c.Generators) < 2 || len(c.MergeKeys) == 0 {
		return nil, errors.New("a merge takes mergeKeys and at least two generators")
	}
	var merged []params
	position := map[string]int{}
	for n, content := range c.Generators {
		all, err := s.generate(ctx, at.Index(n), content)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, p := range all {
			keys := params{}
			for _, name := range c.MergeKeys {
				keys[name] = p[name]
			}
			data, err := json.Marshal(keys)
			if err != nil {
				return nil, err
			}
			key := string(data)
			if seen[key] {
				return nil, fmt.Errorf("a generator within a merge has two results with the keys %s", key)
			}
			seen[key] = true
			if i, ok := position[key]; ok {
				merged[i] = loader.MergeMaps(merged[i], p)
			} else if n == 0 {
				position[key], merged = len(merged), append(merged, p)
			}
		}
	}
	return merged, nil
}
