package argocd

import (
	"cmp"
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

// clusters returns those that are registered with the Argo CD in a cluster and can
// be read, even with an error for one that cannot.
func (r *renderer) clusters(home string) (clusters []cluster, err error) {
	byName := map[string]cluster{}
	for _, secret := range r.Pool.All(home, "Secret") {
		found, errRead := r.registered.Get(secret, func() (*cluster, error) { return registeredBy(secret) })
		if err = cmp.Or(errRead, err); found != nil {
			byName[found.name] = *found
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		clusters = append(clusters, byName[name])
	}
	return clusters, err
}

// registeredBy returns nil for a Secret of another type.
func registeredBy(secret *manifest.Object) (found *cluster, err error) {
	data, readable := source.Data(secret)
	switch {
	case source.String(secret, "metadata", "labels", secretType) != "cluster":
	case readable:
		found = &cluster{data["name"], data["server"], data["project"], secret.GetLabels(), secret.GetAnnotations()}
	default:
		err = source.Undecided("its clusters generator needs %s, which is encrypted", secret.Ref())
	}
	return found, err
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
	clusters, err := s.clusters(s.Cluster)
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
