// Package policy runs ValidatingAdmissionPolicies and MutatingAdmissionPolicies with
// the API server's own validation, compilers, matchers and patchers.
//
// The server's dispatchers are not used: they need informers, stop at the first
// refusal, and cannot say that they do not know.
package policy

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/api/admissionregistration/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// New returns a validator for each ValidatingAdmissionPolicyBinding in set and
// a mutator for each MutatingAdmissionPolicyBinding, by name of policy and then
// of binding. A policy or binding that a server would not store is an error.
func New(ctx context.Context, set *rules.Set) (admit.Engine, error) {
	kinds := newKinds(set)
	validators, err := newValidators(ctx, kinds)
	if err != nil {
		return admit.Engine{}, err
	}
	mutators, err := newMutators(ctx, kinds)
	if err != nil {
		return admit.Engine{}, err
	}
	if orphans := findOrphans(set); len(orphans) > 0 {
		validators = append(validators, orphans)
	}
	return admit.Engine{Mutators: mutators, Validators: validators, Rules: sync.OnceValue(func() []admit.RuleInfo { return describe(validators, mutators) })}, nil
}

// describe gives each policy once, with the parameters of all its bindings.
func describe(validators []admit.Validator, mutators []admit.Mutator) []admit.RuleInfo {
	var bindings []*binding
	for _, v := range validators {
		if v, ok := v.(*validator); ok {
			bindings = append(bindings, &v.binding)
		}
	}
	for _, m := range mutators {
		if m, ok := m.(*mutator); ok {
			bindings = append(bindings, &m.binding)
		}
	}
	parameters := map[*manifest.Object][]any{}
	for _, b := range bindings {
		parameters[b.policy] = append(parameters[b.policy], b.params.contents()...)
	}
	var infos []admit.RuleInfo
	for _, b := range bindings {
		given, first := parameters[b.policy]
		if !first {
			continue
		}
		delete(parameters, b.policy)
		spec := b.policy.Object["spec"]
		info := admit.RuleInfo{
			Stage: b.stage, Name: b.policy.GetName(), Origin: b.policy.Origin, Own: admit.TermsIn(spec, given),
			Reads: admit.FieldsUnder(spec, "validations", "variables", "matchConditions", "objectSelector"), ReadsUnnamed: b.params.kind != nil,
			Match: admit.TermsIn(fieldpath.Under(spec, "objectSelector", "matchConditions")),
		}
		if b.stage == result.StageMAP {
			info.Writes = admit.WrittenUnder(spec, "mutations", "variables")
		}
		infos = append(infos, info)
	}
	return infos
}

const (
	validatingKind = "ValidatingAdmissionPolicy"
	mutatingKind   = "MutatingAdmissionPolicy"
)

// orphans are the assumptions about bindings whose policy was not given. A
// server ignores such a binding, but partial rules may just lack the policy.
type orphans []string

func findOrphans(set *rules.Set) orphans {
	if set.Snapshot {
		return nil
	}
	var found orphans
	for _, kind := range []string{mutatingKind, validatingKind} {
		given := map[string]bool{}
		for _, policy := range set.OfKind(v1.GroupName, kind) {
			given[policy.GetName()] = true
		}
		for _, binding := range set.OfKind(v1.GroupName, kind+"Binding") {
			if name := policyName(binding); !given[name] {
				found = append(found, fmt.Sprintf("%s %q, which binding %q names, is not among the rules and is assumed not to apply", kind, name, binding.GetName()))
			}
		}
	}
	return found
}

func policyName(binding *manifest.Object) string {
	value, _ := specPath.Key("policyName").Get(binding.Object)
	name, _ := value.(string)
	return name
}

// Validate implements admit.Validator.
func (o orphans) Validate(context.Context, *admit.Request) admit.Outcome {
	return admit.Outcome{Assumptions: o}
}
