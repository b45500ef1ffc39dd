package argocd

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/source"
)

const (
	inCluster       = "in-cluster"
	inClusterServer = "https://kubernetes.default.svc"
	secretType      = "argocd.argoproj.io/secret-type"
)

// cluster is one that Argo CD can deploy to.
type cluster struct {
	name, server, project string
	labels, annotations   map[string]string
}

// clusters returns those that can be read, even with an error for one that cannot.
func (r *Renderer) clusters() ([]cluster, error) {
	secrets := r.Pool.Secrets(secretType)
	return r.registered.Get(len(secrets), func() ([]cluster, error) { return clustersIn(secrets) })
}

// clustersIn reads the Secrets with which clusters are registered.
func clustersIn(secrets []*manifest.Object) (clusters []cluster, err error) {
	byName := map[string]cluster{}
	for _, secret := range secrets {
		if source.String(secret, "metadata", "labels", secretType) != "cluster" {
			continue
		}
		if data, ok := source.Data(secret); !ok {
			err = source.Undecided("its clusters generator needs %s, which is encrypted", secret.Ref())
		} else {
			byName[data["name"]] = cluster{data["name"], data["server"], data["project"], secret.GetLabels(), secret.GetAnnotations()}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		clusters = append(clusters, byName[name])
	}
	return clusters, err
}

type clustersGenerator struct {
	Selector metav1.LabelSelector `json:"selector"`
	Values   map[string]string    `json:"values"`
	FlatList bool                 `json:"flatList"`
}

func (s *set) fromClusters(ctx context.Context, g *clustersGenerator) ([]params, error) {
	selector, err := metav1.LabelSelectorAsSelector(&g.Selector)
	if err != nil {
		return nil, err
	}
	clusters, err := s.clusters()
	switch {
	case len(s.app.Findings) > 0:
	case err != nil:
		s.app.Fail(s.Declared, err)
	case len(clusters) == 0:
		s.app.Fail(s.Declared, source.Undecided("its clusters generator needs Argo CD's cluster Secrets, and none is given"))
	}
	if selector.Empty() && !slices.ContainsFunc(clusters, func(c cluster) bool { return c.server == inClusterServer }) {
		clusters = append(slices.Clip(clusters), cluster{name: inCluster, server: inClusterServer})
	}
	var all []params
	for _, c := range clusters {
		if !selector.Matches(labels.Set(c.labels)) {
			continue
		}
		p := params{"name": c.name, "nameNormalized": normalize(c.name), "server": c.server, "project": c.project}
		p["metadata"] = params{"labels": c.labels, "annotations": c.annotations}
		if p, err = s.withValues(ctx, s.shaped(p), g.Values); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	if g.FlatList {
		return []params{{"clusters": all}}, nil
	}
	return all, nil
}
