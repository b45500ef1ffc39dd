package live

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// served is what a cluster's discovery says.
type served struct {
	// kinds holds each kind that can be listed, in its preferred version.
	kinds map[schema.GroupKind]resource
	// apiVersions lists "group/version" and "group/version/Kind", as Helm does.
	apiVersions []string
}

type resource struct {
	schema.GroupVersionResource
	namespaced bool
}

func index(groups []*metav1.APIGroup, lists []*metav1.APIResourceList) *served {
	preferred := map[string]bool{}
	for _, group := range groups {
		preferred[group.PreferredVersion.GroupVersion] = true
	}
	s := &served{kinds: map[schema.GroupKind]resource{}}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			continue
		}
		s.apiVersions = append(s.apiVersions, list.GroupVersion)
		for _, r := range list.APIResources {
			if strings.Contains(r.Name, "/") {
				continue
			}
			s.apiVersions = append(s.apiVersions, list.GroupVersion+"/"+r.Kind)
			kind := version.WithKind(r.Kind).GroupKind()
			if _, seen := s.kinds[kind]; slices.Contains(r.Verbs, "list") && (!seen || preferred[list.GroupVersion]) {
				s.kinds[kind] = resource{version.WithResource(r.Name), r.Namespaced}
			}
		}
	}
	slices.Sort(s.apiVersions)
	return s
}

// matching lists the served kinds that keep accepts, in a stable order.
func (s *served) matching(keep func(schema.GroupKind) bool) []schema.GroupKind {
	kinds := slices.DeleteFunc(slices.Collect(maps.Keys(s.kinds)), func(kind schema.GroupKind) bool { return !keep(kind) })
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	return kinds
}
