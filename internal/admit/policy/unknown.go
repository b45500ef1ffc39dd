package policy

import (
	"context"
	"errors"
	"slices"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
)

// The identities of the unknown values.
const (
	unknownNamespace int64 = iota + 1
	unknownRequester
	unknownAuthorizer
)

var errUnknown = errors.New("the expression depends on what is not known")

// doubts collects why one evaluation of a policy is not certain. It travels in
// the context, the only way through upstream's evaluators.
type doubts struct {
	req *admit.Request
	// match says why it is not known whether the policy applies.
	match string
	// answer says why a validation or a mutation has no known result.
	answer string
}

type doubtsKey struct{}

func (d *doubts) into(ctx context.Context) context.Context {
	return context.WithValue(ctx, doubtsKey{}, d)
}

func (d *doubts) reason(unknown *types.Unknown) string {
	switch slices.Min(unknown.IDs()) {
	case unknownNamespace:
		return d.req.Namespace.NotGiven()
	case unknownRequester:
		return "depends on who sends the request, which is not known"
	default:
		return "asks the cluster's authorizer, which cannot be done offline"
	}
}

// partialProgram evaluates an expression with unknown values in the place of
// what podtailor does not know. It notes an unknown result among the doubts,
// and gives upstream a value with which it can go on.
type partialProgram struct {
	celgo.Program
	expression cel.ExpressionAccessor
}

func (p partialProgram) ContextEval(ctx context.Context, input any) (ref.Val, *celgo.EvalDetails, error) {
	d, _ := ctx.Value(doubtsKey{}).(*doubts)
	activation, err := celgo.NewActivation(input)
	if err != nil {
		return nil, nil, err
	}
	value, details, err := p.Program.ContextEval(ctx, partialInput{activation, d.req})
	unknown, ok := value.(*types.Unknown)
	if !ok {
		return value, details, err
	}
	switch p.expression.(type) {
	case *matchconditions.MatchCondition:
		d.match = d.reason(unknown)
		return types.True, details, nil
	case *validating.ValidationCondition:
		d.answer = d.reason(unknown)
		return types.True, details, nil
	case *patch.JSONPatchCondition, *patch.ApplyConfigurationCondition:
		d.answer = d.reason(unknown)
		return nil, details, errUnknown
	case *validating.Variable:
		return unknown, details, nil
	default: // A message or an audit annotation decides nothing.
		return types.NullValue, details, nil
	}
}

type partialInput struct {
	celgo.Activation
	req *admit.Request
}

func (in partialInput) ResolveName(name string) (any, bool) {
	if name == cel.AuthorizerVarName || name == cel.RequestResourceAuthorizerVarName {
		return types.NewUnknown(unknownAuthorizer, nil), true
	}
	value, found := in.Activation.ResolveName(name)
	fields, ok := value.(map[string]any)
	switch {
	case ok && name == cel.RequestVarName && in.req.User == nil:
		return fieldpath.Keys("userInfo").Set(fields, types.NewUnknown(unknownRequester, nil)), true
	case ok && name == cel.NamespaceVarName && !in.req.Namespace.Known:
		for _, key := range []string{"labels", "annotations"} {
			fields = fieldpath.Keys("metadata", key).Set(fields, types.NewUnknown(unknownNamespace, nil))
		}
		return fields, true
	}
	return value, found
}
