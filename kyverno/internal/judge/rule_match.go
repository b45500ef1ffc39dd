package judge

import (
	"slices"

	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	engineutils "github.com/kyverno/kyverno/pkg/engine/utils"

	"podtailor.dev/podtailor/internal/admit/blind"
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
	if m.unknown&blind.User != 0 && !f.UserInfo.IsEmpty() {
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

// enforced says whether a failure of the rule blocks the request.
func (r *rule) enforced(rev *review) truth {
	response := engineapi.NewEngineResponse(*rev.object, engineapi.NewKyvernoPolicy(r.source), rev.namespace.Labels).WithPatchedResource(*rev.object)
	enforce := response.GetValidationFailureAction().Enforce()
	for _, override := range r.overrides() {
		if rev.inNamespace(override.NamespaceSelector).doubt == "" {
			continue
		}
		// Either the override would change the action, or the action came from it.
		if override.Action.Enforce() != enforce || selects(override.NamespaceSelector, rev.namespace.Labels) {
			return maybe(unknownNamespace)
		}
	}
	return known(enforce)
}

func (r *rule) overrides() []kyvernov1.ValidationFailureActionOverride {
	overrides := r.source.GetSpec().ValidationFailureActionOverrides
	if v := only(r.source).Validation; v != nil {
		return slices.Concat(v.FailureActionOverrides, overrides)
	}
	return overrides
}

// everEnforced reports whether the rule is enforced in some namespace.
func (r *rule) everEnforced() bool {
	response := engineapi.EngineResponse{}.WithPolicy(engineapi.NewKyvernoPolicy(r.source))
	return response.GetValidationFailureAction().Enforce() ||
		slices.ContainsFunc(r.overrides(), func(o kyvernov1.ValidationFailureActionOverride) bool { return o.Action.Enforce() })
}
