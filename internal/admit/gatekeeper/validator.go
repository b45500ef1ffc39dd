package gatekeeper

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/controller/config/process"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/result"
)

// validator is Gatekeeper's validating webhook.
type validator struct {
	constraints []*constraint
	// expander is nil without ExpansionTemplates.
	expander *expander
	install  *installation
	limit    time.Duration
	snapshot bool
}

// Validate puts the object, and what ExpansionTemplates make of it, before
// every constraint.
func (v *validator) Validate(ctx context.Context, req *admit.Request) admit.Outcome {
	var out admit.Outcome
	seen := v.install.reach(ctx, v.install.validating, process.Webhook, req)
	if !seen.Possible {
		return out
	}
	r := originalReview(req)
	for _, c := range v.constraints {
		out.Add(v.judge(ctx, r, c, seen, implication{}))
	}
	if v.expander != nil {
		out.Add(v.judgeImplied(ctx, req, seen))
	}
	return out
}

func (v *validator) judge(ctx context.Context, r *review, c *constraint, seen unknown.Reach, implied implication) admit.Outcome {
	var out admit.Outcome
	severity, err := c.weigh(r, implied.severity)
	applies := seen.Within(r.namespace, c.namespaces)
	if severity == "" || !applies.Possible {
		return out
	}
	var a answer
	if err != nil {
		a.violations = []string{"unable to match constraints: " + err.Error()}
	} else {
		a = v.run(ctx, r, c)
	}
	a = a.unless(applies.Doubt)
	slices.Sort(a.violations)
	for _, message := range slices.Compact(a.violations) {
		f := admit.Deny(finding(c.source, severity, implied.prefix+message), message, r.object.Object)
		f.Containers = admit.ContainersIn(message, r.object.Object)
		out.Findings = append(out.Findings, f)
	}
	if a.undecided != "" && severity == result.Error {
		out.Findings = append(out.Findings, finding(c.source, result.Undecided, a.undecided))
	}
	if c.template != nil && c.template.referential && !v.snapshot {
		out.Assumptions = []string{fmt.Sprintf("constraint %q reads other objects of the cluster, and saw only those given", c.source.GetName())}
	}
	return out
}

func (v *validator) run(ctx context.Context, r *review, c *constraint) answer {
	if c.template == nil {
		return answer{undecided: fmt.Sprintf("needs ConstraintTemplate %q, which is not among the rules", strings.ToLower(c.source.GetKind()))}
	}
	if !c.tooSlow.Load() {
		limited, cancel := context.WithTimeout(ctx, v.limit)
		defer cancel()
		a := c.template.program.run(limited, r, c)
		if limited.Err() == nil {
			return a
		}
		if ctx.Err() != nil {
			return answer{undecided: "was interrupted"}
		}
		c.tooSlow.Store(true)
	}
	return answer{undecided: fmt.Sprintf("ran for more than %s and was stopped", v.limit)}
}
