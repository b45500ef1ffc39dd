package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	policieskyvernoio "github.com/kyverno/api/api/policies.kyverno.io"
	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	vpolautogen "github.com/kyverno/kyverno/pkg/cel/policies/vpol/autogen"
	vpolcompiler "github.com/kyverno/kyverno/pkg/cel/policies/vpol/compiler"
	vpolengine "github.com/kyverno/kyverno/pkg/cel/policies/vpol/engine"
	engineapi "github.com/kyverno/kyverno/pkg/engine/api"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

var errNoResourceRules = errors.New("spec.matchConstraints: Required value: a matchConstraints with at least one resource rule is required")

// validatingPolicy is a ValidatingPolicy or its namespaced form.
type validatingPolicy struct {
	name       string
	enforced   truth
	native     bool
	gate       *gate
	namespaces *metav1.LabelSelector
	// strict fails on every error in a match condition, so that none of the
	// doubts is ignored.
	strict variants[vpolengine.Provider]
	// lenient is nil unless the policy's failurePolicy is Ignore.
	lenient func() (vpolengine.Provider, error)
}

func (c *cluster) compileValidating(o *unstructured.Unstructured) ([]*policy, error) {
	p, err := newValidatingPolicy(c.celSourceOf(o))
	if p == nil || err != nil {
		return nil, err
	}
	return []*policy{{step: wire.Validate, native: p.native, gate: p.gate, binding: p.enforced == yes, run: p.run}}, nil
}

// newValidatingPolicy returns nil for a policy that takes no part in admission.
func newValidatingPolicy(source func(mask.Unknown) celSource) (*validatingPolicy, error) {
	plain := source(0)
	typed, err := decodeValidating(plain)
	if err != nil {
		return nil, err
	}
	spec := typed.GetSpec()
	if !spec.AdmissionEnabled() || spec.EvaluationMode() != policieskyvernoio.EvaluationModeKubernetes {
		return nil, nil
	}
	if len(typed.GetMatchConstraints().ResourceRules) == 0 {
		return nil, errNoResourceRules
	}
	for i, action := range spec.ValidationActions() {
		if action != admissionregistrationv1.Deny && action != admissionregistrationv1.Audit && action != admissionregistrationv1.Warn {
			return nil, fmt.Errorf(`spec.validationActions[%d]: Unsupported value: %q: supported values: "Deny", "Audit", "Warn"`, i, action)
		}
	}
	p := &validatingPolicy{
		name: typed.GetName(), namespaces: spec.MatchConstraints.NamespaceSelector,
		enforced: known(slices.Contains(spec.ValidationActions(), admissionregistrationv1.Deny)),
	}
	generated, err := vpolautogen.Autogen(typed)
	if err != nil {
		return nil, err
	}
	// Kyverno hands over no policy that it also applies to the owners of pods.
	p.native = spec.GenerateValidatingAdmissionPolicyEnabled() && typed.GetNamespace() == "" && len(generated) == 0
	if typed.GetFailurePolicy(false) == admissionregistrationv1.Ignore {
		p.lenient = sync.OnceValues(func() (vpolengine.Provider, error) { return provideValidating(plain, admissionregistrationv1.Ignore) })
	} else if !p.native && len(spec.MatchConditions) > 0 {
		forOwners := map[string]scope{}
		for name, g := range generated {
			forOwners[name] = scope{g.Targets, *g.Spec.MatchConstraints, g.Spec.MatchConditions}
		}
		p.gate = newGate(scope{nil, typed.GetMatchConstraints(), spec.MatchConditions}, forOwners)
	}
	p.strict, err = newVariants(source, func(s celSource) (vpolengine.Provider, error) {
		return provideValidating(s, admissionregistrationv1.Fail)
	})
	return p, err
}

func decodeValidating(source celSource) (policiesv1beta1.ValidatingPolicyLike, error) {
	var typed policiesv1beta1.ValidatingPolicyLike = &policiesv1beta1.ValidatingPolicy{}
	if source.policy.GetNamespace() != "" {
		typed = &policiesv1beta1.NamespacedValidatingPolicy{}
	}
	return typed, convert(source.policy, typed)
}

func provideValidating(source celSource, onError admissionregistrationv1.FailurePolicyType) (vpolengine.Provider, error) {
	typed, err := decodeValidating(source)
	if err != nil {
		return nil, err
	}
	typed.GetSpec().FailurePolicy = &onError
	return vpolengine.NewProvider(vpolcompiler.NewCompiler(), []policiesv1beta1.ValidatingPolicyLike{typed}, source.exceptions)
}

func (p *validatingPolicy) run(ctx context.Context, r *review) outcome {
	var out outcome
	applies := r.inNamespace(p.namespaces)
	if applies == no {
		return out
	}
	subject := "policy " + p.name
	results, doubt := p.evaluate(ctx, r)
	if doubt != "" && p.enforced == yes {
		out.undecided(subject, doubt)
	}
	for _, result := range results {
		out.noteExceptions(result)
		message := mask.Restore(result.Message())
		switch result.Status() {
		case engineapi.RuleStatusFail:
			if reasonIn(message) != "" {
				message = "(its message needs what is not known offline)"
			}
			out.violation(subject, "Policy "+p.name+" failed: "+message, applies, p.enforced)
		case engineapi.RuleStatusError:
			// Kyverno refuses over an error in a validation whatever the failurePolicy.
			out.violation(subject, "Policy "+p.name+" error: "+message, applies, p.enforced)
		default:
		}
	}
	return out
}

func (p *validatingPolicy) evaluate(ctx context.Context, r *review) ([]engineapi.RuleResponse, reason) {
	results, doubt := handleValidating(ctx, r, p.strict[r.unknown])
	inMatch := func(result engineapi.RuleResponse) bool {
		return result.Status() == engineapi.RuleStatusError && strings.HasPrefix(result.Message(), "failed to load context")
	}
	if p.lenient != nil && slices.ContainsFunc(results, inMatch) {
		return handleValidating(ctx, r, p.lenient)
	}
	return results, doubt
}

func handleValidating(ctx context.Context, r *review, compiled func() (vpolengine.Provider, error)) ([]engineapi.RuleResponse, reason) {
	provider, err := compiled()
	if err != nil {
		return nil, reasonFor(r.unknown)
	}
	response, err := vpolengine.NewEngine(provider, r.resolveNamespace, anyNamespace{}).Handle(ctx, r.celRequest(), nil)
	if err != nil {
		return nil, reason("could not be evaluated: " + err.Error())
	}
	var results []engineapi.RuleResponse
	for _, p := range response.Policies {
		for _, result := range p.Rules {
			if doubt := reasonIn(result.Message()); doubt != "" && result.Status() == engineapi.RuleStatusError {
				return nil, doubt
			}
			results = append(results, result)
		}
	}
	return results, ""
}
