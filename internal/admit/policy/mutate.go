package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kubernetes/pkg/apis/admissionregistration/validation"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/result"
)

// mutator is one binding of a MutatingAdmissionPolicy.
type mutator struct {
	binding
	reinvoke bool
	// merges says that a mutation is an ApplyConfiguration, which needs a schema.
	merges   bool
	compiled func() (mutations, error)
}

func newMutators(ctx context.Context, kinds *kinds) ([]admit.Mutator, error) {
	policies, err := load[v1.MutatingAdmissionPolicy](ctx, kinds.set, mutatingKind, validation.ValidateMutatingAdmissionPolicy)
	if err != nil {
		return nil, err
	}
	bindings, err := load[v1.MutatingAdmissionPolicyBinding](ctx, kinds.set, mutatingKind+"Binding", validation.ValidateMutatingAdmissionPolicyBinding)
	if err != nil {
		return nil, err
	}
	bound := byPolicy(bindings)
	var mutators []admit.Mutator
	for _, p := range policies {
		spec := p.value.Spec
		compiled := sync.OnceValues(func() (mutations, error) { return compileMutating(p.value) })
		for _, b := range bound[p.value.Name] {
			params, err := newParams(kinds, spec.ParamKind, b.Spec.ParamRef)
			if err != nil {
				return nil, err
			}
			mutators = append(mutators, &mutator{
				binding: binding{
					stage: result.StageMAP, policy: p.source, name: b.Name,
					constraints: spec.MatchConstraints, narrowed: b.Spec.MatchResources,
					failurePolicy: *spec.FailurePolicy, params: params, kinds: kinds,
				},
				reinvoke: spec.ReinvocationPolicy == v1.IfNeededReinvocationPolicy,
				merges:   slices.ContainsFunc(spec.Mutations, func(m v1.Mutation) bool { return m.PatchType == v1.PatchTypeApplyConfiguration }),
				compiled: compiled,
			})
		}
	}
	return mutators, nil
}

// Hook implements admit.Mutator.
func (m *mutator) Hook() admit.Hook { return admit.Hook{Phase: admit.Policy, Reinvoke: m.reinvoke} }

// Mutate implements admit.Mutator.
func (m *mutator) Mutate(ctx context.Context, req *admit.Request) admit.Mutation {
	mutation, err := m.mutate(ctx, req)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return admit.Mutation{Outcome: m.unevaluated(err)}
	}
	mutation.Findings = distinct(mutation.Findings)
	return mutation
}

func (m *mutator) mutate(ctx context.Context, req *admit.Request) (admit.Mutation, error) {
	mutation := admit.Mutation{By: mutatingKind + " " + m.policy.GetName(), Rule: result.RuleRef{Stage: m.stage, Name: m.policy.GetName(), Origin: m.policy.Origin}, Skipped: true}
	c, err := m.match(req)
	if c == nil {
		return mutation, err
	}
	compiled, err := m.compiled()
	if err != nil {
		return mutation, err
	}
	if c.VersionedObject, err = asTyped(c.VersionedObject); err != nil {
		return mutation, err
	}
	original := c.VersionedObject
	var params []runtime.Object
	params, mutation.Outcome = m.collect(c, m.denied)
	for _, param := range params {
		d := unknown.About(req, c.reach)
		if compiled.matcher != nil {
			matched := compiled.matcher.Match(d.Into(ctx), c.VersionedAttributes, param, nil)
			if matched.Error != nil {
				mutation.Findings = append(mutation.Findings, m.refusal(m.denied(matched.Error), d.Match))
			}
			if !matched.Matches {
				continue
			}
		}
		mutation.Skipped = false
		outcome, err := m.apply(compiled.withVariables(d.Into(ctx)), c, compiled.patchers, param, d)
		if err != nil {
			return mutation, err
		}
		mutation.Add(outcome)
	}
	if equality.Semantic.DeepEqual(original, c.VersionedObject) {
		return mutation, nil
	}
	changed := &unstructured.Unstructured{}
	if changed.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(c.VersionedObject); err != nil {
		return mutation, err
	}
	changed.SetGroupVersionKind(req.Object.GroupVersionKind())
	mutation.Object = changed.Object
	return mutation, nil
}

// apply runs the policy's mutations with one parameter, and leaves their result
// in c. A change that is in doubt is not made.
func (m *mutator) apply(ctx context.Context, c *call, patchers []patch.Patcher, param runtime.Object, d *unknown.Doubts) (admit.Outcome, error) {
	var outcome admit.Outcome
	request := patch.Request{
		MatchedResource:     c.resource,
		VersionedAttributes: c.VersionedAttributes,
		ObjectInterfaces:    m.kinds.interfaces(),
		OptionalVariables:   cel.OptionalVariableBindings{VersionedParams: param},
		Namespace:           d.Namespace.Namespace,
	}
	if m.merges {
		var err error
		if request.TypeConverter, outcome.Assumptions, err = m.kinds.typeConverter(c.VersionedKind); err != nil {
			return outcome, err
		}
	}
	before := c.VersionedObject
	for _, patcher := range patchers {
		patched, err := patcher.Patch(ctx, request, celconfig.RuntimeCELCostBudget)
		if err == nil {
			patched, err = asTyped(patched)
		}
		var status *apierrors.StatusError
		switch {
		case d.Answer != "":
			c.VersionedObject = before
			return admit.Outcome{Findings: []result.Finding{m.undecided(d.Answer)}}, nil
		case errors.As(err, &status):
			// The server gives this as its own error, whatever the failure policy.
			outcome.Findings = append(outcome.Findings, m.refusal(status.Error(), d.Match))
		case err == nil:
			c.VersionedObject = patched
		case m.failurePolicy == v1.Fail:
			outcome.Findings = append(outcome.Findings, m.refusal(m.denied(err), d.Match))
		}
	}
	if d.Match != "" && !equality.Semantic.DeepEqual(before, c.VersionedObject) {
		c.VersionedObject = before
		outcome.Findings = append(outcome.Findings, m.undecided(d.Match))
	}
	return outcome, nil
}

func (m *mutator) denied(err error) string {
	return fmt.Sprintf("policy '%s' with binding '%s' denied request: %v", m.policy.GetName(), m.name, err)
}
