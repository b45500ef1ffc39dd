package unknown

import (
	"context"
	"errors"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Compiler returns the API server's compiler for the expressions of one policy.
// Its programs note their unknown results among the Doubts in their context.
func Compiler() (*cel.CompositedCompiler, error) {
	composited, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		return nil, err
	}
	partial := partialCompiler{composited.Compiler}
	composited.Compiler, composited.ConditionCompiler, composited.MutatingCompiler = partial, partial, partial
	return composited, nil
}

// MatchConditions returns a policy's or a webhook's conditions as a Compiler takes them.
func MatchConditions(conditions []admissionregistrationv1.MatchCondition) []cel.ExpressionAccessor {
	expressions := make([]cel.ExpressionAccessor, len(conditions))
	for i := range conditions {
		expressions[i] = (*matchconditions.MatchCondition)(&conditions[i])
	}
	return expressions
}

// partialCompiler makes every program of upstream's compiler a partialProgram.
type partialCompiler struct{ cel.Compiler }

func (c partialCompiler) CompileCELExpression(expression cel.ExpressionAccessor, options cel.OptionalVariableDeclarations, mode environment.Type) cel.CompilationResult {
	compiled := c.Compiler.CompileCELExpression(expression, options, mode)
	if compiled.Program != nil {
		compiled.Program = partialProgram{compiled.Program, expression}
	}
	return compiled
}

func (c partialCompiler) CompileCondition(expressions []cel.ExpressionAccessor, options cel.OptionalVariableDeclarations, mode environment.Type) cel.ConditionEvaluator {
	compiled := make([]cel.CompilationResult, len(expressions))
	for i, expression := range expressions {
		if expression != nil {
			compiled[i] = c.CompileCELExpression(expression, options, mode)
		}
	}
	return cel.NewCondition(compiled)
}

func (c partialCompiler) CompileMutatingEvaluator(expression cel.ExpressionAccessor, options cel.OptionalVariableDeclarations, mode environment.Type) cel.MutatingEvaluator {
	return cel.NewMutatingEvaluator(c.CompileCELExpression(expression, options, mode))
}

var errUnknown = errors.New("the expression depends on what is not known")

// partialProgram evaluates an expression with unknown values in the place of
// what podtailor does not know. It notes an unknown result among the doubts,
// and gives upstream a value with which it can go on.
type partialProgram struct {
	celgo.Program
	expression cel.ExpressionAccessor
}

func (p partialProgram) ContextEval(ctx context.Context, input any) (ref.Val, *celgo.EvalDetails, error) {
	d, _ := ctx.Value(doubtsKey{}).(*Doubts)
	activation, err := celgo.NewActivation(input)
	if err != nil {
		return nil, nil, err
	}
	value, details, err := p.Program.ContextEval(ctx, partialInput{activation, d})
	missing, ok := value.(*types.Unknown)
	if !ok {
		return value, details, err
	}
	switch p.expression.(type) {
	case *matchconditions.MatchCondition:
		d.Match = d.reason(missing)
		return types.True, details, nil
	case *validating.ValidationCondition:
		d.Answer = d.reason(missing)
		return types.True, details, nil
	case *patch.JSONPatchCondition, *patch.ApplyConfigurationCondition:
		d.Answer = d.reason(missing)
		return nil, details, errUnknown
	case *validating.Variable:
		return missing, details, nil
	default: // A message or an audit annotation decides nothing.
		return types.NullValue, details, nil
	}
}

type partialInput struct {
	celgo.Activation
	doubts *Doubts
}

func (in partialInput) ResolveName(name string) (any, bool) {
	if name == cel.AuthorizerVarName || name == cel.RequestResourceAuthorizerVarName {
		return types.NewUnknown(unknownAuthorizer, nil), true
	}
	value, found := in.Activation.ResolveName(name)
	fields, ok := value.(map[string]any)
	switch {
	case ok && name == cel.RequestVarName && !in.doubts.UserKnown:
		return fieldpath.Keys("userInfo").Set(fields, types.NewUnknown(unknownUser, nil)), true
	case ok && name == cel.NamespaceVarName && !in.doubts.Namespace.Known:
		for _, key := range []string{"labels", "annotations"} {
			fields = fieldpath.Keys("metadata", key).Set(fields, types.NewUnknown(unknownNamespace, nil))
		}
		return fields, true
	}
	return value, found
}
