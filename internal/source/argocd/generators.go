package argocd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/source"
)

var errTooMany = fmt.Errorf("a generator makes more than the limit of %d Applications", MaxGenerated)

type generator struct {
	List *struct {
		Elements     []params `json:"elements"`
		ElementsYAML string   `json:"elementsYaml"`
	} `json:"list"`
	Clusters *clustersGenerator    `json:"clusters"`
	Git      *gitGenerator         `json:"git"`
	Matrix   *combination          `json:"matrix"`
	Merge    *combination          `json:"merge"`
	Selector *metav1.LabelSelector `json:"selector"`
}

type combination struct {
	Generators []map[string]any `json:"generators"`
	MergeKeys  []string         `json:"mergeKeys"`
}

// generate runs the generator that the set has at a path.
func (s *set) generate(ctx context.Context, at fieldpath.Path, content map[string]any) ([]params, error) {
	var g generator
	err := source.Decode(at, content, &g)
	var all []params
	switch {
	case err != nil:
	case g.List != nil:
		all, err = fromYAML[[]params](g.List.ElementsYAML)
		all = slices.Concat(g.List.Elements, all)
		for i := range all {
			all[i] = s.shaped(all[i])
		}
	case g.Clusters != nil:
		all, err = s.fromClusters(ctx, g.Clusters)
	case g.Git != nil:
		all, err = s.fromGit(ctx, g.Git)
	case g.Matrix != nil:
		all, err = s.matrix(ctx, at.Key("matrix", "generators"), g.Matrix.Generators)
	case g.Merge != nil:
		all, err = s.merge(ctx, at.Key("merge", "generators"), g.Merge)
	default:
		err = errors.New("a generator is of no known kind")
		for _, kind := range []string{"scmProvider", "pullRequest", "clusterDecisionResource", "plugin"} {
			if content[kind] != nil {
				err = source.Undecided("its %s generator needs a server", kind)
			}
		}
	}
	if err == nil && g.Selector != nil {
		var selector labels.Selector
		if selector, err = metav1.LabelSelectorAsSelector(g.Selector); err == nil {
			all = slices.DeleteFunc(all, func(p params) bool { return !selector.Matches(labels.Set(flatten(p))) })
		}
	}
	if len(all) > MaxGenerated {
		err = errTooMany
	}
	return all, source.At(at, err)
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
		filled, err := s.fill(ctx, generators[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := s.generate(ctx, at.Index(1), filled)
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			all = append(all, loader.MergeMaps(second, first))
		}
		if len(all) > MaxGenerated {
			return nil, errTooMany
		}
	}
	return all, nil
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
		for _, p := range all {
			key, flat := "", flatten(p)
			for _, name := range c.MergeKeys {
				key += fmt.Sprintf("%q", flat[name])
			}
			if i, ok := position[key]; ok {
				merged[i] = loader.MergeMaps(merged[i], p)
			} else if n == 0 {
				position[key], merged = len(merged), append(merged, p)
			}
		}
	}
	return merged, nil
}

// withValues adds a generator's values, which may use its other parameters.
func (s *set) withValues(ctx context.Context, p params, values map[string]string) (params, error) {
	if len(values) == 0 {
		return p, nil
	}
	filled, err := s.fill(ctx, untyped(values), p)
	if err != nil {
		return nil, err
	}
	maps.Copy(p, s.shaped(params{"values": filled}))
	return p, nil
}
