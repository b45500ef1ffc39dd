package gatekeeper

import (
	"cmp"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/types"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/result"
)

// enforcement is the weight of a constraint's violations at each place where
// Gatekeeper may run it. A weight is empty where it does not run.
type enforcement struct {
	webhook, audit result.Severity
	// native is that of the ValidatingAdmissionPolicy made of a CEL template.
	native result.Severity
}

// readEnforcement gives the zero value for a constraint that never acts on a new object.
func (c *constraint) readEnforcement() (e enforcement, err error) {
	name, _, _ := unstructured.NestedString(c.defaulted.Object, "spec", "enforcementAction")
	action := cmp.Or(util.EnforcementAction(name), util.Deny)
	if err := util.ValidateEnforcementAction(action, c.defaulted.Object); err != nil || c.template != nil && !c.template.onCreate {
		return e, err
	}
	for point, weight := range map[string]*result.Severity{
		util.WebhookEnforcementPoint: &e.webhook, util.AuditEnforcementPoint: &e.audit, util.VAPEnforcementPoint: &e.native,
	} {
		actions := []string{string(action)}
		if action == util.Scoped {
			if actions, err = util.ScopedActionForEP(point, c.defaulted); err != nil {
				return e, err
			}
		}
		if slices.Contains(actions, string(util.Deny)) && point != util.AuditEnforcementPoint {
			*weight = result.Error
		} else if len(actions) > 0 {
			*weight = result.Warning
		}
	}
	if c.template != nil && !c.template.native {
		e.native = ""
	}
	return e, nil
}

// weigh gives the weight of the constraint's violations in one review, or nothing
// where it does not match. override is that of an ExpansionTemplate, if any.
func (c *constraint) weigh(r *review, override result.Severity) (result.Severity, error) {
	object := &match.Matchable{Object: r.object, Namespace: r.namespace.Namespace, Source: r.source}
	var weight result.Severity
	matches, err := match.Matches(&c.match, object)
	switch {
	case err == nil && !matches:
	case c.enforcement.webhook != "":
		weight = cmp.Or(override, c.enforcement.webhook)
	default:
		weight = c.enforcement.audit
	}
	if weight == result.Error || c.enforcement.native == "" || r.source != types.SourceTypeOriginal {
		return weight, err
	}
	// The API server expands nothing, and the policy that it is given lacks these two fields.
	native := c.match
	native.Source, native.Scope = "", ""
	if matches, nativeErr := match.Matches(&native, object); nativeErr == nil && matches {
		weight = c.enforcement.native
	}
	return weight, err
}
