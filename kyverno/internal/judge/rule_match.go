package judge

import (
	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	engineutils "github.com/kyverno/kyverno/pkg/engine/utils"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// matcher applies match and exclude blocks to one review. Kyverno judges each
// filter; the conditions that it cannot know of are taken out and become doubts.
type matcher struct {
	*review
	// usedRoles says that an answer rests on the role bindings that were given.
	usedRoles bool
}

func (m *matcher) rule(r *kyvernov1.Rule) truth {
	matches := m.block(r.MatchResources)
	if matches != no && r.ExcludeResources != nil {
		matches = matches.and(m.block(*r.ExcludeResources).not())
	}
	return matches
}

func (m *matcher) block(b kyvernov1.MatchResources) truth {
	answer := no
	switch {
	case len(b.Any) > 0:
		for _, f := range b.Any {
			answer = answer.or(m.filter(f))
		}
	case len(b.All) > 0:
		answer = yes
		for _, f := range b.All {
			answer = answer.and(m.filter(f))
		}
	default:
		answer = m.filter(kyvernov1.ResourceFilter{UserInfo: b.UserInfo, ResourceDescription: b.ResourceDescription})
	}
	return answer
}

func (m *matcher) filter(f kyvernov1.ResourceFilter) truth {
	if f.IsEmpty() {
		return no
	}
	answer := m.inNamespace(f.NamespaceSelector)
	f.NamespaceSelector = nil
	if m.unknown&mask.User != 0 && !f.UserInfo.IsEmpty() {
		answer, f.UserInfo = answer.and(maybe(unknownUser)), kyvernov1.UserInfo{}
	}
	if len(f.Kinds) == 0 {
		f.Kinds = []string{"*"}
	}
	rest := kyvernov1.Rule{MatchResources: kyvernov1.MatchResources{All: kyvernov1.ResourceFilters{f}}}
	err := engineutils.MatchesResourceDescription(*m.object, rest, m.requester, nil, "", m.object.GroupVersionKind(), "", kyvernov1.Create)
	m.usedRoles = m.usedRoles || len(f.Roles)+len(f.ClusterRoles) > 0
	return answer.and(known(err == nil))
}
