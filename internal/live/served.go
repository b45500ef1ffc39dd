package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"podtailor.dev/podtailor/internal/rules"
)

// served is what a cluster's discovery says.
type served struct {
	// kinds holds each kind that can be listed, in its best version.
	kinds map[schema.GroupKind]servedKind
	// apiVersions lists "group/version" and "group/version/Kind", as Helm does.
	apiVersions []string
	// failed holds the groups that may have kinds which discovery did not tell.
	failed map[string]error
}

type servedKind struct {
	schema.GroupVersionResource
	namespaced bool
}

func discover(client discovery.DiscoveryInterface) (*served, error) {
	groups, lists, err := discovery.ServerGroupsAndResources(client)
	failed, partly := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partly {
		return nil, err
	}
	s := index(groups, lists)
	for _, version := range slices.SortedFunc(maps.Keys(failed), func(a, b schema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) }) {
		s.failed[version.Group] = fmt.Errorf("discover %s: %w", version, failed[version])
		// An aggregated API that is down, as metrics often is, holds no rule.
		if version.Group == "" || rules.IsRule(schema.GroupKind{Group: version.Group}) {
			return nil, s.failed[version.Group]
		}
	}
	return s, nil
}

func index(groups []*metav1.APIGroup, lists []*metav1.APIResourceList) *served {
	// Groups give their versions best first, but lists come in no order.
	rank := map[string]int{}
	for _, group := range groups {
		for i, version := range group.Versions {
			rank[version.GroupVersion] = i
		}
		rank[group.PreferredVersion.GroupVersion] = -1
	}
	slices.SortFunc(lists, func(a, b *metav1.APIResourceList) int { return cmp.Compare(rank[a.GroupVersion], rank[b.GroupVersion]) })
	s := &served{kinds: map[schema.GroupKind]servedKind{}, failed: map[string]error{}}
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
			if _, seen := s.kinds[kind]; !seen && slices.Contains(r.Verbs, "list") {
				s.kinds[kind] = servedKind{version.WithResource(r.Name), r.Namespaced}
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
