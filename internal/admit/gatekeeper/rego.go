package gatekeeper

import (
	"context"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"

	"podtailor.dev/podtailor/internal/admit/unknown"
)

// messageVar is the query's variable for a violation's message.
const messageVar = "message"

// regoProgram is a template's Rego code.
type regoProgram struct {
	query rego.PreparedEvalQuery
	// partial is the same query for OPA's partial evaluation, which tells the
	// violations that hold whatever the unknowns are from those that do not.
	partial rego.PreparedPartialQuery
	// user and namespace list the documents that the code reads and a review may lack.
	user, namespace []*ast.Term
	referential     bool
}

// unknowns returns the documents that a review lacks, and the reason to give
// for an answer that depends on them.
func (p *regoProgram) unknowns(r *review) (documents []*ast.Term, reason string) {
	if !r.userKnown && len(p.user) > 0 {
		documents, reason = p.user, unknown.UserReason
	}
	if !r.namespace.Known && len(p.namespace) > 0 {
		documents, reason = slices.Concat(documents, p.namespace), r.namespace.NotGiven()
	}
	return documents, reason
}

func (p *regoProgram) run(ctx context.Context, r *review, c *constraint) answer {
	request, err := r.rego()
	if err != nil {
		return answer{undecided: "could not be evaluated: " + err.Error()}
	}
	input := rego.EvalParsedInput(ast.NewObject(
		ast.Item(ast.StringTerm("review"), ast.NewTerm(request)),
		ast.Item(ast.StringTerm("parameters"), ast.NewTerm(c.parameters)),
	))
	unknowns, reason := p.unknowns(r)
	var a answer
	var reached string
	ctx = context.WithValue(ctx, reachedKey{}, &reached)
	if reason == "" {
		a.violations, err = p.evaluate(ctx, input)
	} else {
		a, err = p.evaluateWithout(ctx, input, unknowns, reason)
	}
	switch {
	case reached != "":
		return answer{undecided: "calls " + reached + ", and policies may not reach the network or the disk"}
	case err != nil && reason != "":
		return answer{undecided: reason}
	case err != nil:
		// Gatekeeper reports an error as a violation.
		return answer{violations: []string{err.Error()}}
	}
	return a
}

func (p *regoProgram) evaluate(ctx context.Context, input rego.EvalOption) ([]string, error) {
	results, err := p.query.Eval(ctx, input, rego.EvalMetrics(metrics.NoOp()))
	if err != nil {
		return nil, err
	}
	var messages []string
	for _, r := range results {
		message, ok := r.Bindings[messageVar].(string)
		if !ok {
			return nil, fmt.Errorf("extracting message binding: %v is not a string", r.Bindings[messageVar])
		}
		messages = append(messages, message)
	}
	return messages, nil
}

func (p *regoProgram) evaluateWithout(ctx context.Context, input rego.EvalOption, unknowns []*ast.Term, reason string) (answer, error) {
	var a answer
	residual, err := p.partial.Partial(ctx, input, rego.EvalParsedUnknowns(unknowns))
	if err != nil {
		return a, err
	}
	for _, body := range residual.Queries {
		if message, ok := certain(body); ok {
			a.violations = append(a.violations, message)
		} else {
			a.undecided = reason
		}
	}
	return a, nil
}

// certain returns the message of a violation that has no condition left, but
// only gives values to variables.
func certain(body ast.Body) (message string, found bool) {
	for _, expr := range body {
		if !expr.IsEquality() || expr.Negated {
			return "", false
		}
		variable, ok := expr.Operand(0).Value.(ast.Var)
		if !ok || !ast.IsConstant(expr.Operand(1).Value) {
			return "", false
		}
		if text, ok := expr.Operand(1).Value.(ast.String); ok && variable == messageVar {
			message, found = string(text), true
		}
	}
	return message, found
}
