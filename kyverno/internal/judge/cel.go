package judge

import (
	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	celengine "github.com/kyverno/kyverno/pkg/cel/engine"
	"github.com/kyverno/kyverno/pkg/cel/libs"
	"github.com/kyverno/kyverno/pkg/cel/matching"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	policymatching "k8s.io/apiserver/pkg/admission/plugin/policy/matching"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// celSource is a CEL policy with the exceptions that name it.
type celSource struct {
	policy     *unstructured.Unstructured
	exceptions []*policiesv1beta1.PolicyException
}

// celSourceOf returns the source of a policy for each set of unknowns.
func (c *cluster) celSourceOf(o *unstructured.Unstructured) func(mask.Unknown) celSource {
	return func(unknown mask.Unknown) celSource {
		source := celSource{policy: hidden(o, unknown)}
		for _, exception := range c.celExceptions {
			for _, ref := range exception.Spec.PolicyRefs {
				if ref.Name == o.GetName() && ref.Kind == o.GetKind() {
					own := exception.DeepCopy()
					own.Spec.MatchConditions = hiddenConditions(own.Spec.MatchConditions, unknown)
					source.exceptions = append(source.exceptions, own)
					break
				}
			}
		}
		return source
	}
}

// anyNamespace is Kyverno's matcher less the namespace selector, which may have
// no answer and is applied beforehand.
type anyNamespace struct{}

func (anyNamespace) Match(criteria policymatching.MatchCriteria, attributes admission.Attributes, namespace runtime.Object) (bool, error) {
	constraints := criteria.GetMatchResources()
	constraints.NamespaceSelector = nil
	return matching.NewMatcher().Match(&matching.MatchCriteria{Constraints: &constraints}, attributes, namespace)
}

func (r *review) celRequest() celengine.EngineRequest {
	return celengine.RequestFromAdmission(libs.GetLibsCtx(), r.request)
}

func (r *review) resolveNamespace(string) *corev1.Namespace { return r.namespace }
