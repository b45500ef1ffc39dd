// Package unknown keeps a policy from relying on what podtailor does not know of a
// request: who sends it, and the labels of a namespace that is not among the rules.
//
// What is not known enters CEL as an unknown value, so a policy is in doubt
// only when its answer really depends on it.
package unknown

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/cel-go/common/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
	"podtailor.dev/podtailor/internal/request"
)

// UserReason is the reason to give for a rule that depends on an unknown user.
const UserReason = wire.UserReason

// The identities of the unknown values.
const (
	unknownNamespace int64 = iota + 1
	unknownUser
	unknownAuthorizer
)

// Doubts collects why one evaluation of a policy is not certain.
type Doubts struct {
	Namespace request.Namespace
	UserKnown bool
	// Match says why it is not known whether the policy applies. A match
	// condition in doubt counts as met, so that the rest of the policy runs.
	Match string
	// Answer says why a validation or a mutation has no known result. Such a
	// validation counts as passed, and such a mutation fails.
	Answer string
}

// About returns the doubts that an evaluation starts with.
func About(req *admit.Request, r Reach) *Doubts {
	return &Doubts{Namespace: req.Namespace, UserKnown: req.User != nil, Match: r.Doubt}
}

// Reach says whether a request can reach a webhook or a rule.
type Reach struct {
	Possible bool
	// Doubt says why it is not known whether it does.
	Doubt string
}

// Within narrows the reach by a namespace selector.
func (r Reach) Within(namespace request.Namespace, selector *metav1.LabelSelector) Reach {
	switch namespace.Matches(selector) {
	case request.No:
		return Reach{}
	case request.Maybe:
		r.Doubt = cmp.Or(r.Doubt, namespace.NotGiven())
	case request.Yes:
	}
	return r
}

type doubtsKey struct{}

// Into returns the context that a Compiler's programs must be evaluated with.
// It is the only way through upstream's evaluators.
func (d *Doubts) Into(ctx context.Context) context.Context {
	return context.WithValue(ctx, doubtsKey{}, d)
}

func (d *Doubts) reason(missing *types.Unknown) string {
	switch slices.Min(missing.IDs()) {
	case unknownNamespace:
		return d.Namespace.NotGiven()
	case unknownUser:
		return UserReason
	default:
		return "asks the cluster's authorizer, which cannot be done offline"
	}
}
