package judge

import (
	"slices"

	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	"github.com/kyverno/kyverno/pkg/clients/dclient"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	"github.com/kyverno/kyverno/pkg/policycache"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// enforced says whether a failure of the rule blocks the request.
func (r *rule) enforced(rev *review) truth {
	response := engineapi.NewEngineResponse(*rev.object, engineapi.NewKyvernoPolicy(r.source), rev.namespace.Labels).WithPatchedResource(*rev.object)
	enforce := response.GetValidationFailureAction().Enforce()
	if enforce && r.sorted != nil {
		enforce = len(r.sorted.GetPolicies(policycache.ValidateEnforce, schema.GroupVersionResource{}, "", rev.namespace)) > 0
	}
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

// sortByAction puts the rule in Kyverno's cache. The shared webhook enforces only
// what the cache hands it, and the cache weighs overrides in its own way.
func (r *rule) sortByAction() error {
	own := *only(r.source)
	if len(r.overrides()) == 0 || !own.HasValidate() {
		return nil
	}
	own.MatchResources = kyvernov1.MatchResources{Any: everything()}
	r.sorted = policycache.NewCache()
	return r.sorted.Set("rule", alone(r.source, own), oneResource{})
}

// oneResource files every kind under the same empty name.
type oneResource struct{}

func (oneResource) FindResources(_, _, _, _ string) (map[dclient.TopLevelApiDescription]metav1.APIResource, error) {
	return map[dclient.TopLevelApiDescription]metav1.APIResource{{}: {}}, nil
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
