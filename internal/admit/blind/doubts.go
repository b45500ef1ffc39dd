// Package blind hides from a policy what it must not rely on: the parts of a
// request that podtailor does not know, and the values of Secrets. It may
// import admit and the API server's CEL packages.
//
// What is not known enters CEL as an unknown value, so a policy is in doubt
// only when its answer really depends on it.
package blind

import (
	"context"
	"slices"

	"github.com/google/cel-go/common/types"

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

// About returns no doubts yet about a request.
func About(req *admit.Request) *Doubts {
	return &Doubts{Namespace: req.Namespace, UserKnown: req.User != nil}
}

type doubtsKey struct{}

// Into returns the context that a Compiler's programs must be evaluated with.
// It is the only way through upstream's evaluators.
func (d *Doubts) Into(ctx context.Context) context.Context {
	return context.WithValue(ctx, doubtsKey{}, d)
}

func (d *Doubts) reason(unknown *types.Unknown) string {
	switch slices.Min(unknown.IDs()) {
	case unknownNamespace:
		return d.Namespace.NotGiven()
	case unknownUser:
		return UserReason
	default:
		return "asks the cluster's authorizer, which cannot be done offline"
	}
}
