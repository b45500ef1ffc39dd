package gatekeeper

import (
	"cmp"
	"context"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/apis/expansion/unversioned"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/expansion"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// implication is how an ExpansionTemplate alters the violations of the objects
// that it makes. The zero value alters nothing.
type implication struct {
	prefix   string
	severity result.Severity
}

// expander holds the ExpansionTemplates twice: with the mutators, as Gatekeeper
// does, and without, to see what a mutator in doubt would find.
type expander struct {
	mutated, plain *expansion.System
	mutator        *mutator
}

// newExpander returns nil without ExpansionTemplates.
func newExpander(set *rules.Set, m *mutator) (*expander, error) {
	templates := set.OfKind("expansion.gatekeeper.sh", "ExpansionTemplate")
	if len(templates) == 0 {
		return nil, nil
	}
	e := &expander{expansion.NewSystem(m.system), expansion.NewSystem(nil), m}
	for _, o := range templates {
		var t unversioned.ExpansionTemplate
		if err := o.Decode(&t); err != nil {
			return nil, err
		}
		if err := cmp.Or(e.mutated.UpsertTemplate(&t), e.plain.UpsertTemplate(&t)); err != nil {
			return nil, o.Errorf(nil, "%w", err)
		}
	}
	return e, nil
}

// expand returns what the templates make of a workload, and the findings that
// come of making it.
func (e *expander) expand(req *admit.Request) ([]*expansion.Resultant, []result.Finding) {
	resultants, err := e.mutated.Expand(mutable(req))
	if err != nil {
		return nil, []result.Finding{{Stage: result.StageGatekeeper, Severity: result.Error, Message: "unable to expand object: " + err.Error()}}
	}
	slices.SortStableFunc(resultants, func(a, b *expansion.Resultant) int { return cmp.Compare(a.TemplateName, b.TemplateName) })
	// A template that needs a mutator's work makes nothing here.
	plain, _ := e.plain.Expand(mutable(req))
	var states []*unstructured.Unstructured
	for _, resultant := range slices.Concat(plain, resultants) {
		states = append(states, resultant.Obj)
	}
	made := types.Mutable{Namespace: req.Namespace.Namespace, Source: types.SourceTypeGenerated}
	return resultants, e.mutator.undecided(made, req.Namespace, unknown.Reach{Possible: true}, states...)
}

// judgeImplied judges the objects that ExpansionTemplates make of a workload.
func (v *validator) judgeImplied(ctx context.Context, req *admit.Request, seen unknown.Reach) admit.Outcome {
	resultants, findings := v.expander.expand(req)
	out := admit.Outcome{Findings: findings}
	for _, resultant := range resultants {
		implied := implication{prefix: "[Implied by " + resultant.TemplateName + "] "}
		if action := resultant.EnforcementAction; action == string(util.Deny) {
			implied.severity = result.Error
		} else if action != "" {
			implied.severity = result.Warning
		}
		r := newReview(resultant.Obj, req.Namespace, types.SourceTypeGenerated, admissionv1.AdmissionRequest{})
		for _, c := range v.constraints {
			out.Add(v.judge(ctx, r, c, seen, implied))
		}
	}
	return out
}
