package policy

import (
	"context"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"podtailor.dev/podtailor/internal/admit/unknown"
)

// compiler compiles the expressions of one policy, which share its variables.
type compiler struct {
	*cel.CompositedCompiler
	options cel.OptionalVariableDeclarations
}

func newCompiler(paramKind *v1.ParamKind, variables []v1.Variable) (compiler, error) {
	composited, err := unknown.Compiler()
	if err != nil {
		return compiler{}, err
	}
	c := compiler{composited, cel.OptionalVariableDeclarations{HasParams: paramKind != nil, HasAuthorizer: true}}
	for _, v := range variables {
		c.CompileAndStoreVariable(&validating.Variable{Name: v.Name, Expression: v.Expression}, c.options, environment.StoredExpressions)
	}
	return c, nil
}

func (c compiler) conditions(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
	return c.CompileCondition(expressions, c.options, environment.StoredExpressions)
}

func (c compiler) matcher(policy string, conditions []v1.MatchCondition, onFailure *v1.FailurePolicyType) matchconditions.Matcher {
	if len(conditions) == 0 {
		return nil
	}
	return matchconditions.NewMatcher(c.conditions(unknown.MatchConditions(conditions)), onFailure, "policy", "validate", policy)
}

func compileValidating(policy *v1.ValidatingAdmissionPolicy) (validating.Validator, error) {
	spec := policy.Spec
	c, err := newCompiler(spec.ParamKind, spec.Variables)
	if err != nil {
		return nil, err
	}
	// A message that is computed from a Secret could print it.
	secret := spec.ParamKind != nil && *spec.ParamKind == v1.ParamKind{APIVersion: "v1", Kind: "Secret"}
	validations := make([]cel.ExpressionAccessor, len(spec.Validations))
	messages := make([]cel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		validations[i] = &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason}
		if v.MessageExpression != "" && !secret {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	annotations := make([]cel.ExpressionAccessor, len(spec.AuditAnnotations))
	for i, a := range spec.AuditAnnotations {
		annotations[i] = &validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression}
	}
	matcher := c.matcher(policy.Name, spec.MatchConditions, spec.FailurePolicy)
	return validating.NewValidator(c.conditions(validations), matcher, c.conditions(annotations), c.conditions(messages), spec.FailurePolicy, nil), nil
}

// mutations is a compiled MutatingAdmissionPolicy.
type mutations struct {
	// matcher is nil for a policy without match conditions.
	matcher  matchconditions.Matcher
	patchers []patch.Patcher
	// withVariables gives a patcher the policy's variables, which a matcher finds by itself.
	withVariables func(context.Context) cel.CompositionContext
}

func compileMutating(policy *v1.MutatingAdmissionPolicy) (mutations, error) {
	spec := policy.Spec
	c, err := newCompiler(spec.ParamKind, spec.Variables)
	if err != nil {
		return mutations{}, err
	}
	compiled := mutations{matcher: c.matcher(policy.Name, spec.MatchConditions, spec.FailurePolicy), withVariables: c.CreateContext}
	c.options.HasPatchTypes = true
	evaluator := func(expression cel.ExpressionAccessor) cel.MutatingEvaluator {
		return c.CompileMutatingEvaluator(expression, c.options, environment.StoredExpressions)
	}
	for _, m := range spec.Mutations {
		var patcher patch.Patcher
		if m.PatchType == v1.PatchTypeJSONPatch {
			patcher = patch.NewJSONPatcher(evaluator(&patch.JSONPatchCondition{Expression: m.JSONPatch.Expression}))
		} else {
			patcher = patch.NewApplyConfigurationPatcher(evaluator(&patch.ApplyConfigurationCondition{Expression: m.ApplyConfiguration.Expression}))
		}
		compiled.patchers = append(compiled.patchers, patcher)
	}
	return compiled, nil
}
