package judge

import (
	"errors"
	"fmt"

	kyvernov1 "github.com/kyverno/kyverno/api/kyverno/v1"
	"github.com/kyverno/kyverno/pkg/admissionpolicy"
	policyvalidation "github.com/kyverno/kyverno/pkg/validation/policy"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
)

// validateRules applies the checks of Kyverno's policy webhook, and compiles
// CEL, which that webhook leaves for the first request.
func validateRules(source kyvernov1.PolicyInterface) error {
	if err := validateActions(source.GetSpec()); err != nil {
		return err
	}
	// Without a cluster, the checks take every generated kind for a namespaced one.
	// Such a rule has no part in admission, and another keeps its position.
	checked := source.CreateDeepCopy()
	for i, r := range checked.GetSpec().Rules {
		if r.HasGenerate() && !r.HasValidate() && !r.HasMutate() {
			checked.GetSpec().Rules[i] = kyvernov1.Rule{Name: r.Name, MatchResources: r.MatchResources, Validation: &kyvernov1.Validation{Deny: &kyvernov1.Deny{}}}
		}
	}
	// Validate rules are checked only when a reports account is named.
	if _, err := policyvalidation.Validate(checked, nil, nil, true, "", "reports"); err != nil {
		return err
	}
	for i, r := range source.GetSpec().Rules {
		if !r.HasValidateCEL() {
			continue
		}
		code := r.Validation.CEL
		compiler, err := admissionpolicy.NewCompiler(r.CELPreconditions, code.Variables)
		if err != nil {
			return err
		}
		// The compiler keeps a variable's errors to itself.
		checks := append([]admissionregistrationv1.Validation{}, code.Expressions...)
		for _, v := range code.Variables {
			checks = append(checks, admissionregistrationv1.Validation{Expression: "size([\n" + v.Expression + "\n]) > 0"})
		}
		declared := cel.OptionalVariableDeclarations{HasParams: code.HasParam(), HasAuthorizer: true}
		compiler.WithValidations(checks)
		compiler.CompileVariables(declared)
		errs := append(compiler.CompileValidations(declared).CompilationErrors(), compiler.CompileMatchConditions(declared).CompilationErrors()...)
		if len(errs) > 0 {
			return fmt.Errorf("spec.rules[%d].validate.cel: %w", i, errors.Join(errs...))
		}
	}
	return nil
}

// validateActions stands in for the CRD's enums. The engine takes a misspelt
// action for Audit, which would let every pod in.
func validateActions(spec *kyvernov1.Spec) error {
	var errs []error
	check := func(path string, action kyvernov1.ValidationFailureAction) {
		if action != "" && !action.IsValid() {
			errs = append(errs, fmt.Errorf(`%s: Unsupported value: %q: supported values: "Audit", "Enforce"`, path, action))
		}
	}
	checkOverrides := func(path string, overrides []kyvernov1.ValidationFailureActionOverride) {
		for i, override := range overrides {
			check(fmt.Sprintf("%s[%d].action", path, i), override.Action)
		}
	}
	check("spec.validationFailureAction", spec.ValidationFailureAction)
	checkOverrides("spec.validationFailureActionOverrides", spec.ValidationFailureActionOverrides)
	for i, r := range spec.Rules {
		path := fmt.Sprintf("spec.rules[%d]", i)
		if v := r.Validation; v != nil {
			checkOverrides(path+".validate.failureActionOverrides", v.FailureActionOverrides)
			if v.FailureAction != nil {
				check(path+".validate.failureAction", *v.FailureAction)
			}
		}
		for j, v := range r.VerifyImages {
			if v.FailureAction != nil {
				check(fmt.Sprintf("%s.verifyImages[%d].failureAction", path, j), *v.FailureAction)
			}
		}
	}
	return errors.Join(errs...)
}
