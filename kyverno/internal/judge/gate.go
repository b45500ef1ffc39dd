package judge

import (
	"maps"
	"slices"
	"strings"
	"sync"

	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	"github.com/kyverno/kyverno/pkg/cel/autogen"
	"github.com/kyverno/kyverno/pkg/cel/compiler"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// gate is the match conditions of a CEL policy, as Kyverno puts them on its webhook.
// The API server evaluates them before Kyverno filters a request or weighs the
// policy's action, and under failurePolicy Fail it refuses over an error in one.
type gate struct {
	// constraints have the rules that autogen adds.
	constraints admissionregistrationv1.MatchResources
	conditions  func() (*conditions, error)
}

// scope is what a CEL policy applies to, or the form of it that autogen makes for some owners.
type scope struct {
	owners      []policiesv1beta1.Target
	constraints admissionregistrationv1.MatchResources
	conditions  []admissionregistrationv1.MatchCondition
}

// serverCompiles reports whether there are conditions, and the API server can evaluate them all.
func serverCompiles(conditions []admissionregistrationv1.MatchCondition) bool {
	return len(conditions) > 0 && len(compiler.CompileMatchConditionsWithKubernetesEnv(conditions, nil)) == 0
}

func newGate(own scope, forOwners map[string]scope) *gate {
	g := &gate{constraints: *own.constraints.DeepCopy()}
	source := own.onServer()
	if autogen.CanAutoGen(&own.constraints) {
		source = autogen.CreateMatchConditions("", []policiesv1beta1.Target{{Version: "v1", Resource: "pods", Kind: "Pod"}}, source)
	}
	for _, name := range slices.Sorted(maps.Keys(forOwners)) {
		m := forOwners[name]
		g.constraints.ResourceRules = append(g.constraints.ResourceRules, m.constraints.ResourceRules...)
		source = append(source, autogen.CreateMatchConditions(name, m.owners, m.onServer())...)
	}
	g.conditions = sync.OnceValues(func() (*conditions, error) {
		if !serverCompiles(own.conditions) {
			return nil, nil
		}
		return newConditions(source)
	})
	return g
}

// onServer leaves out the conditions that read the namespace, which a webhook's cannot.
func (m scope) onServer() []admissionregistrationv1.MatchCondition {
	return slices.DeleteFunc(slices.Clone(m.conditions), func(c admissionregistrationv1.MatchCondition) bool {
		return strings.Contains(c.Expression, "namespaceObject")
	})
}

// refusal gives the API server's message, and whether it refuses. A nil gate never does.
func (g *gate) refusal(r *review) (string, truth) {
	if g == nil || !selects(g.constraints.ObjectSelector, r.object.GetLabels()) {
		return "", no
	}
	attributes := r.attributes()
	if !slices.ContainsFunc(g.constraints.ResourceRules, func(rule admissionregistrationv1.NamedRuleWithOperations) bool {
		return (&rules.Matcher{Rule: rule.RuleWithOperations, Attr: attributes}).Matches()
	}) {
		return "", no
	}
	// The policy's own run tells of a condition that does not compile, or that reads an unknown.
	conditions, err := g.conditions()
	if err != nil {
		return "", no
	}
	if _, err := conditions.evaluate(r); err != nil && reasonIn(err.Error()) == "" {
		return mask.Restore(err.Error()), r.inNamespace(g.constraints.NamespaceSelector)
	}
	return "", no
}
