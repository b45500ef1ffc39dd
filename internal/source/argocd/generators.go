package argocd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/helm"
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

// generate runs the generator that the set has at a path.
func (s *set) generate(ctx context.Context, at fieldpath.Path, content map[string]any) ([]params, error) {
	var g generator
	err := source.Decode(at, content, &g)
	var all []params
	switch {
	case err != nil:
	case g.List != nil:
		all, err = s.fromList(g.List.Elements, g.List.ElementsYAML)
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
		all, err = selected(all, g.Selector)
	}
	if len(all) > MaxGenerated {
		err = errTooMany
	}
	return all, source.At(at, err)
}

// fromList refuses what Argo CD does: without goTemplate, all is text.
func (s *set) fromList(elements []params, more string) ([]params, error) {
	var all []params
	for _, element := range elements {
		p, err := helm.Floats(element)
		if err != nil {
			return nil, err
		}
		if !s.spec.GoTemplate {
			values, _ := p["values"].(map[string]any)
			if values != nil {
				delete(p, "values")
			}
			for key, value := range values {
				p["values."+key] = value
			}
			for _, key := range slices.Sorted(maps.Keys(p)) {
				if _, isText := p[key].(string); !isText {
					return nil, fmt.Errorf("%s in a list element is %s where Argo CD needs text; quote it, or set goTemplate", key, manifest.Describe(p[key]))
				}
			}
		}
		all = append(all, p)
	}
	parsed, err := fromYAML[[]params](more)
	return append(all, parsed...), err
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
