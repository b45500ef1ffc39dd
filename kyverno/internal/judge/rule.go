package judge

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/kyverno/kyverno/api/kyverno"
	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	kyvernov2 "github.com/kyverno/kyverno/api/kyverno/v2"
	"github.com/kyverno/kyverno/pkg/admissionpolicy"
	"github.com/kyverno/kyverno/pkg/autogen"
	"github.com/kyverno/kyverno/pkg/policycache"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/kyverno/internal/mask"
)

// rule is one rule of a ClusterPolicy or Policy, or one that autogen made of it.
// Each goes to the engine in a policy of its own, so that a doubt stays with
// the rule that raised it, and so that autogen runs once and not per request.
type rule struct {
	// source is the rule as written, alone in its policy.
	source kyvernov1.PolicyInterface
	// runnable matches everything: matching is done beforehand, with doubts.
	runnable variants[kyvernov1.PolicyInterface]
	// outside is set for a rule whose check needs the network. Its runnable
	// denies whatever gets past preconditions and exceptions.
	outside reason
	// sorted is nil where overrides leave no room for another view of the action.
	sorted policycache.Cache
}

func only(p kyvernov1.PolicyInterface) *kyvernov1.Rule { return &p.GetSpec().Rules[0] }

// subject names the rule in the same words for a pod and its owner.
func (r *rule) subject() string {
	name := strings.TrimPrefix(strings.TrimPrefix(only(r.source).Name, "autogen-cronjob-"), "autogen-")
	return "rule " + name + " of policy " + r.source.GetName()
}

func (c *cluster) compileRules(o *unstructured.Unstructured) ([]*policy, error) {
	var source kyvernov1.PolicyInterface = &kyvernov1.ClusterPolicy{}
	if o.GetNamespace() != "" {
		source = &kyvernov1.Policy{}
	}
	if err := convert(o, source); err != nil || !source.AdmissionProcessingEnabled() {
		return nil, err
	}
	spec := source.GetSpec()
	conditions, err := newConditions(spec.GetMatchConditions())
	if err != nil {
		return nil, fmt.Errorf("spec.webhookConfiguration.matchConditions: %w", err)
	}
	ownWebhook := conditions != nil
	if spec.WebhookConfiguration != nil {
		spec.WebhookConfiguration.MatchConditions = nil
	}
	// What a background scan may not do has no bearing on admission.
	spec.Background = new(false)
	if err := validateRules(source); err != nil {
		return nil, err
	}

	validating := &rulePolicy{cluster: c, conditions: conditions, policy: &policy{step: wire.Validate, shared: !ownWebhook, native: c.becomesNative(source)}}
	mutating := &rulePolicy{cluster: c, conditions: conditions, policy: &policy{shared: !ownWebhook, binding: true}}
	suffix := ""
	if ownWebhook {
		suffix = ownSuffix(o)
	}
	mutating.policy.step = webhookName(wire.MutateRules, spec.GetFailurePolicy(context.Background()) == kyvernov1.Fail, suffix)
	validating.policy.run, mutating.policy.run = validating.validate, mutating.mutate
	for _, computed := range autogen.Default.ComputeRules(source, "") {
		r, err := newRule(source, computed)
		if err == nil && !ownWebhook {
			err = r.sortByAction()
		}
		switch {
		case err != nil:
			return nil, err
		case computed.HasMutateStandard():
			mutating.rules = append(mutating.rules, r)
		case computed.HasValidate() || computed.HasVerifyImages():
			validating.rules = append(validating.rules, r)
			validating.policy.binding = validating.policy.binding || r.everEnforced()
		}
	}
	var parts []*policy
	for _, p := range []*rulePolicy{mutating, validating} {
		if len(p.rules) > 0 {
			parts = append(parts, p.policy)
		}
	}
	return parts, nil
}

// becomesNative reports whether Kyverno makes a ValidatingAdmissionPolicy of the policy.
func (c *cluster) becomesNative(source kyvernov1.PolicyInterface) bool {
	spec := source.GetSpec()
	if source.IsNamespaced() || len(spec.Rules) == 0 {
		return false
	}
	var exceptions []kyvernov2.PolicyException
	for _, exception := range c.exceptions {
		if exception.Contains(source.GetName(), spec.Rules[0].Name) {
			exceptions = append(exceptions, *exception)
		}
	}
	generated, _ := admissionpolicy.CanGenerateVAP(spec, exceptions, false)
	return generated
}

var templateVariable = regexp.MustCompile(`\{\{[^{}]*\}\}`)

func newRule(source kyvernov1.PolicyInterface, computed kyvernov1.Rule) (r *rule, err error) {
	r = &rule{source: alone(source, computed)}
	runnable := computed.DeepCopy()
	runnable.MatchResources, runnable.ExcludeResources = kyvernov1.MatchResources{Any: everything()}, nil
	switch {
	case computed.HasVerifyImages():
		r.outside = checksImages
	case computed.HasVerifyManifests():
		r.outside = checksSignature
	}
	if r.outside != "" {
		runnable.VerifyImages, runnable.Validation = nil, &kyvernov1.Validation{Deny: &kyvernov1.Deny{}}
	}
	r.runnable, err = newVariants(
		func(unknown mask.Unknown) *kyvernov1.Rule { return hiddenRule(runnable, unknown) },
		func(hidden *kyvernov1.Rule) (kyvernov1.PolicyInterface, error) { return alone(source, *hidden), nil })
	return r, err
}

func hiddenRule(r *kyvernov1.Rule, unknown mask.Unknown) *kyvernov1.Rule {
	r = r.DeepCopy()
	r.CELPreconditions = hiddenConditions(r.CELPreconditions, unknown)
	if r.Validation == nil {
		return r
	}
	if unknown&mask.User != 0 {
		// A refusal stands even if its message cannot name the requester.
		r.Validation.Message = templateVariable.ReplaceAllStringFunc(r.Validation.Message, func(variable string) string {
			if requesterVariable.MatchString(variable) {
				return "(the requester)"
			}
			return variable
		})
	}
	if code := r.Validation.CEL; code != nil {
		for i := range code.Variables {
			code.Variables[i].Expression = unknown.CEL(code.Variables[i].Expression)
		}
		for i := range code.Expressions {
			e := &code.Expressions[i]
			if e.Expression = unknown.CEL(e.Expression); e.Message == "" {
				e.Message = r.Validation.Message // Else the engine writes it, in every request at once.
			}
		}
	}
	return r
}

// alone returns a policy with the source's settings, one rule and no autogen.
func alone(source kyvernov1.PolicyInterface, r kyvernov1.Rule) kyvernov1.PolicyInterface {
	spec := *source.GetSpec()
	spec.Rules = []kyvernov1.Rule{r}
	meta := metav1.ObjectMeta{
		Name: source.GetName(), Namespace: source.GetNamespace(),
		Annotations: map[string]string{kyverno.AnnotationAutogenControllers: "none"},
	}
	kind := metav1.TypeMeta{APIVersion: "kyverno.io/v1", Kind: source.GetKind()}
	if source.IsNamespaced() {
		return &kyvernov1.Policy{TypeMeta: kind, ObjectMeta: meta, Spec: spec}
	}
	return &kyvernov1.ClusterPolicy{TypeMeta: kind, ObjectMeta: meta, Spec: spec}
}

func everything() kyvernov1.ResourceFilters {
	return kyvernov1.ResourceFilters{{ResourceDescription: kyvernov1.ResourceDescription{Kinds: []string{"*"}}}}
}
