package policy

import (
	"fmt"

	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// binding is what validating and mutating policies share: which requests a
// policy and one of its bindings apply to, and with what parameters.
type binding struct {
	stage  result.Stage
	policy *manifest.Object
	name   string
	// constraints are the policy's. narrowed are the binding's, and may be nil.
	constraints, narrowed *v1.MatchResources
	failurePolicy         v1.FailurePolicyType
	params                params
	kinds                 *kinds
}

// call is a request that a binding applies to, or may apply to.
type call struct {
	*admission.VersionedAttributes
	resource schema.GroupVersionResource
	reach    unknown.Reach
}

// match returns nil when the binding does not apply. Its error says why the
// request cannot be put to the policy.
func (b *binding) match(req *admit.Request) (*call, error) {
	reach := unknown.Reach{Possible: true}.Within(req.Namespace, b.constraints.NamespaceSelector)
	if b.narrowed != nil {
		reach = reach.Within(req.Namespace, b.narrowed.NamespaceSelector)
	}
	if !reach.Possible {
		return nil, nil
	}
	attributes := req.Attributes(req.Object)
	matcher := matching.NewMatcher(nil, nil)
	matches, resource, kind, err := matcher.Matches(attributes, b.kinds.interfaces(), criteria{b.constraints})
	if matches && b.narrowed != nil {
		matches, _, _, err = matcher.Matches(attributes, b.kinds.interfaces(), criteria{b.narrowed})
	}
	if !matches {
		return nil, err
	}
	object, err := b.kinds.convert(req.Object, kind)
	if err != nil {
		return nil, err
	}
	versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedKind: kind, VersionedObject: object}
	return &call{versioned, resource, reach}, nil
}

// criteria leave the namespace selector out: request.Namespace applies it, since
// its answer may be "maybe".
type criteria struct{ *v1.MatchResources }

func (criteria) GetParsedNamespaceSelector() (labels.Selector, error) {
	return labels.Everything(), nil
}

func (c criteria) GetParsedObjectSelector() (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(c.ObjectSelector)
}

func (c criteria) GetMatchResources() v1.MatchResources { return *c.MatchResources }

// collect returns the parameters to run the policy with, once each. The
// outcome holds what their absence leads to; refuse words that as a server would.
func (b *binding) collect(c *call, refuse func(error) string) ([]runtime.Object, admit.Outcome) {
	found, err := b.params.collect(c.GetNamespace())
	if len(found) > 0 {
		return found, admit.Outcome{}
	}
	var lacking string
	if !b.kinds.set.Snapshot {
		lacking = b.params.describe(c.GetNamespace()) + " is among the rules"
	}
	if err != nil && b.failurePolicy == v1.Fail {
		refusal := b.refusal(refuse(fmt.Errorf("failed to configure binding: %w", err)), c.reach.Doubt)
		refusal.Hint = lacking
		return nil, admit.Outcome{Findings: []result.Finding{refusal}}
	}
	if lacking == "" {
		return nil, admit.Outcome{}
	}
	return nil, admit.Outcome{Assumptions: []string{fmt.Sprintf("%s, so %s %q is assumed not to apply", lacking, b.policy.GetKind(), b.policy.GetName())}}
}

func (b *binding) finding(severity result.Severity, message string) result.Finding {
	return result.Finding{Stage: b.stage, Severity: severity, Rule: b.policy.GetName(), Message: message, Origin: b.policy.Origin}
}

// refusal is an error, unless there is a doubt whether the policy applies.
func (b *binding) refusal(message, doubt string) result.Finding {
	if doubt != "" {
		return b.undecided(doubt)
	}
	return b.finding(result.Error, message)
}

func (b *binding) undecided(reason string) result.Finding {
	f := b.finding(result.Undecided, fmt.Sprintf("%s '%s' with binding '%s' %s", b.policy.GetKind(), b.policy.GetName(), b.name, reason))
	f.UnknownRequester = reason == unknown.UserReason
	return f
}

// unevaluated is the outcome of trouble on podtailor's side.
func (b *binding) unevaluated(err error) admit.Outcome {
	return admit.Outcome{Findings: []result.Finding{b.undecided(fmt.Sprintf("could not be evaluated: %v", err))}}
}
