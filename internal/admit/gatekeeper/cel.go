package gatekeeper

import (
	"context"
	"errors"
	"fmt"

	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/schema"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/transform"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"podtailor.dev/podtailor/internal/admit/unknown"
)

// celProgram is a template's K8sNativeValidation code.
type celProgram struct {
	validator       validating.Validator
	generatesPolicy bool
}

func compileCEL(t *templates.ConstraintTemplate) (*celProgram, error) {
	source, err := schema.GetSourceFromTemplate(t)
	if err != nil {
		return nil, err
	}
	onError, err := source.GetFailurePolicy()
	if err != nil {
		return nil, err
	}
	compiler, err := unknown.Compiler()
	if err != nil {
		return nil, err
	}
	variables, err := source.GetVariables()
	errs := []error{err}
	for _, v := range append(transform.AllVariablesCEL(), variables...) {
		compiled := compiler.CompileAndStoreVariable(v, cel.OptionalVariableDeclarations{HasParams: true}, environment.StoredExpressions)
		if compiled.Error != nil {
			errs = append(errs, fmt.Errorf("variable %q: %w", v.GetName(), compiled.Error))
		}
	}
	compile := func(expressions []cel.ExpressionAccessor, err error) cel.ConditionEvaluator {
		evaluator := compiler.CompileCondition(expressions, cel.OptionalVariableDeclarations{}, environment.StoredExpressions)
		errs = append(append(errs, err), evaluator.CompilationErrors()...)
		return evaluator
	}
	matcher := matchconditions.NewMatcher(compile(source.GetMatchConditions()), onError, "validatingadmissionpolicy", "vap-matcher", t.Name)
	validations := compile(source.GetValidations())
	// A message that does not compile is no error: the plain message stands in.
	messages, err := source.GetMessageExpressions()
	wording := compiler.CompileCondition(messages, cel.OptionalVariableDeclarations{}, environment.StoredExpressions)
	validator := validating.NewValidator(validations, matcher, compile(nil, err), wording, onError, nil)
	return &celProgram{validator, source.GenerateVAP == nil || *source.GenerateVAP}, errors.Join(errs...)
}

func (p *celProgram) run(ctx context.Context, r *review, c *constraint) answer {
	attributes, err := r.cel()
	if err != nil {
		return answer{undecided: "could not be evaluated: " + err.Error()}
	}
	doubts := &unknown.Doubts{Namespace: r.namespace, UserKnown: r.userKnown}
	response := p.validator.Validate(doubts.Into(ctx), attributes.GetResource(), attributes, c.defaulted, r.namespace.Namespace, celconfig.PerCallLimit, nil)
	a := answer{undecided: doubts.Answer}
	for _, decision := range response.Decisions {
		if decision.Action == validating.ActionDeny {
			a.violations = append(a.violations, decision.Message)
		}
	}
	return a.unless(doubts.Match)
}
