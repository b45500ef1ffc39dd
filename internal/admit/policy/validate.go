package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kubernetes/pkg/apis/admissionregistration/validation"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/result"
)

// validator is one binding of a ValidatingAdmissionPolicy.
type validator struct {
	binding
	// enforces is false for a binding that only warns or audits.
	enforces bool
	compiled func() (validating.Validator, error)
}

func newValidators(ctx context.Context, kinds *kinds) ([]admit.Validator, error) {
	policies, err := load[v1.ValidatingAdmissionPolicy](ctx, kinds.set, validatingKind, validation.ValidateValidatingAdmissionPolicy)
	if err != nil {
		return nil, err
	}
	bindings, err := load[v1.ValidatingAdmissionPolicyBinding](ctx, kinds.set, validatingKind+"Binding", validation.ValidateValidatingAdmissionPolicyBinding)
	if err != nil {
		return nil, err
	}
	bound := byPolicy(bindings)
	var validators []admit.Validator
	for _, p := range policies {
		compiled := sync.OnceValues(func() (validating.Validator, error) { return compileValidating(p.value) })
		for _, b := range bound[p.value.Name] {
			params, err := newParams(kinds, p.value.Spec.ParamKind, b.Spec.ParamRef)
			if err != nil {
				return nil, err
			}
			validators = append(validators, &validator{
				binding: binding{
					stage: result.StageVAP, policy: p.source, name: b.Name,
					constraints: p.value.Spec.MatchConstraints, narrowed: b.Spec.MatchResources,
					failurePolicy: *p.value.Spec.FailurePolicy, params: params, kinds: kinds,
				},
				enforces: slices.Contains(b.Spec.ValidationActions, v1.Deny),
				compiled: compiled,
			})
		}
	}
	return validators, nil
}

// Validate implements admit.Validator.
func (v *validator) Validate(ctx context.Context, req *admit.Request) admit.Outcome {
	outcome, err := v.validate(ctx, req)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		// Several parameters or validations can lead to one and the same finding.
		outcome.Findings = distinct(outcome.Findings)
		return outcome
	}
	if !v.enforces {
		return admit.Outcome{}
	}
	return v.unevaluated(err)
}

func (v *validator) validate(ctx context.Context, req *admit.Request) (admit.Outcome, error) {
	c, err := v.match(req)
	if c == nil {
		return admit.Outcome{}, err
	}
	compiled, err := v.compiled()
	if err != nil {
		return admit.Outcome{}, err
	}
	// Missing parameters refuse a request even under a binding that only warns.
	params, outcome := v.collect(c, func(err error) string { return v.denied(c, err.Error()) })
	for _, param := range params {
		d := unknown.About(req, c.reach)
		answer := compiled.Validate(d.Into(ctx), c.resource, c.VersionedAttributes, param, req.Namespace.Namespace, celconfig.RuntimeCELCostBudget, nil)
		outcome.Findings = append(outcome.Findings, v.findings(req, c, answer, d)...)
	}
	return outcome, nil
}

func (v *validator) findings(req *admit.Request, c *call, answer validating.ValidateResult, d *unknown.Doubts) []result.Finding {
	var findings []result.Finding
	for i, decision := range answer.Decisions {
		if decision.Action != validating.ActionDeny || !v.enforces && d.Match != "" {
			continue
		}
		finding := v.refusal(v.denied(c, decision.Message), d.Match)
		if !v.enforces {
			finding = v.finding(result.Warning, fmt.Sprintf("Validation failed for ValidatingAdmissionPolicy '%s' with binding '%s': %s", v.policy.GetName(), v.name, decision.Message))
		}
		if decision.Evaluation == validating.EvalDeny && d.Match == "" {
			finding.Origin = v.policy.Locate(specPath.Key("validations").Index(i))
		}
		if d.Match == "" {
			finding = admit.Deny(finding, decision.Message, req.Object.Object)
		}
		findings = append(findings, finding)
	}
	for _, annotation := range answer.AuditAnnotations {
		if annotation.Action == validating.AuditAnnotationActionError {
			findings = append(findings, v.refusal(v.denied(c, annotation.Error), d.Match))
		}
	}
	if v.enforces && d.Answer != "" {
		findings = append(findings, v.undecided(d.Answer))
	}
	return findings
}

func (v *validator) denied(c *call, message string) string {
	return admission.NewForbidden(c, fmt.Errorf("ValidatingAdmissionPolicy '%s' with binding '%s' denied request: %s", v.policy.GetName(), v.name, message)).Error()
}

func distinct(findings []result.Finding) []result.Finding {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f result.Finding) bool {
		repeated := seen[f.Message]
		seen[f.Message] = true
		return repeated
	})
}
