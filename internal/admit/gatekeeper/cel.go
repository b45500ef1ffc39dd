package gatekeeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/schema"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/transform"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"podtailor.dev/podtailor/internal/admit/blind"
)

// celProgram is a template's K8sNativeValidation code.
type celProgram struct {
	// validators has one entry for each set of unknowns.
	validators   [(blind.User | blind.Namespace) + 1]func() (validating.Validator, error)
	ignoreErrors bool
}

func compileCEL(t *templates.ConstraintTemplate) (*celProgram, error) {
	source, err := schema.GetSourceFromTemplate(t)
	if err != nil {
		return nil, err
	}
	policy, err := source.GetFailurePolicy()
	if err != nil {
		return nil, err
	}
	p := &celProgram{ignoreErrors: *policy == admissionregistrationv1.Ignore}
	for unknown := range p.validators {
		hidden, changed := hide(*source, blind.Unknown(unknown))
		if p.validators[unknown] = p.validators[0]; unknown == 0 || changed {
			p.validators[unknown] = sync.OnceValues(func() (validating.Validator, error) { return newCELValidator(hidden, t.Name) })
		}
	}
	_, err = p.validators[0]()
	return p, err
}

// hide returns the source with its reads of the unknowns made to fail, and
// whether it has any.
func hide(source schema.Source, unknown blind.Unknown) (*schema.Source, bool) {
	changed := false
	rewrite := func(expression *string) {
		hidden := unknown.CEL(*expression)
		changed, *expression = changed || hidden != *expression, hidden
	}
	source.Variables = slices.Clone(source.Variables)
	for i := range source.Variables {
		rewrite(&source.Variables[i].Expression)
	}
	source.MatchConditions = slices.Clone(source.MatchConditions)
	for i := range source.MatchConditions {
		rewrite(&source.MatchConditions[i].Expression)
	}
	source.Validations = slices.Clone(source.Validations)
	for i := range source.Validations {
		rewrite(&source.Validations[i].Expression)
	}
	return &source, changed
}

// newCELValidator always fails closed, since ignoring an error would also hide
// the read of an unknown.
func newCELValidator(source *schema.Source, name string) (validating.Validator, error) {
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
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
	fail := new(admissionregistrationv1.Fail)
	matcher := matchconditions.NewMatcher(compile(source.GetMatchConditions()), fail, "validatingadmissionpolicy", "vap-matcher", name)
	validations := compile(source.GetValidations())
	// A message that does not compile is no error: the plain message stands in.
	messages, err := source.GetMessageExpressions()
	wording := compiler.CompileCondition(messages, cel.OptionalVariableDeclarations{}, environment.StoredExpressions)
	validator := validating.NewValidator(validations, matcher, compile(nil, err), wording, fail, nil)
	return validator, errors.Join(errs...)
}

func (p *celProgram) run(ctx context.Context, r *review, c *constraint) answer {
	validator, err := p.validators[r.unknown]()
	if err != nil {
		return answer{undecided: r.reason(r.unknown)}
	}
	attributes, err := r.cel()
	if err != nil {
		return answer{undecided: "could not be evaluated: " + err.Error()}
	}
	var a answer
	response := validator.Validate(ctx, attributes.GetResource(), attributes, c.defaulted, r.namespace.Namespace, celconfig.PerCallLimit, nil)
	for _, decision := range response.Decisions {
		switch cause := blind.Cause(decision.Message); {
		case decision.Action != validating.ActionDeny:
		case cause != 0:
			a.undecided = r.reason(cause)
		case decision.Evaluation != validating.EvalError || !p.ignoreErrors:
			a.violations = append(a.violations, blind.Restore(decision.Message))
		}
	}
	return a
}
