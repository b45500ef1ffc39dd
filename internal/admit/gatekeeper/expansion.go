package gatekeeper

import (
	"context"

	"github.com/open-policy-agent/gatekeeper/v3/apis/expansion/unversioned"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/expansion"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	admissionv1 "k8s.io/api/admission/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// implication is how an ExpansionTemplate alters the violations of the objects
// that it makes. The zero value alters nothing.
type implication struct {
	prefix   string
	severity result.Severity
}

func newExpansion(set *rules.Set, mutators *mutation.System) (*expansion.System, error) {
	var system *expansion.System
	for _, o := range set.OfKind("expansion.gatekeeper.sh", "ExpansionTemplate") {
		var t unversioned.ExpansionTemplate
		if err := o.Decode(&t); err != nil {
			return nil, err
		}
		if system == nil {
			system = expansion.NewSystem(mutators)
		}
		if err := system.UpsertTemplate(&t); err != nil {
			return nil, o.Errorf(nil, "%w", err)
		}
	}
	return system, nil
}

// judgeImplied judges the objects that ExpansionTemplates make of a workload.
func (v *validator) judgeImplied(ctx context.Context, req *admit.Request, seen admit.Match) admit.Outcome {
	var out admit.Outcome
	resultants, err := v.expansion.Expand(mutable(req))
	if err != nil {
		out.Findings = []result.Finding{{Stage: result.StageGatekeeper, Severity: result.Error, Message: "unable to expand object: " + err.Error()}}
	}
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
