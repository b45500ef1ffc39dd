// Package expr evaluates the expressions of a PodProducer: CEL, either bare or
// as ${...} inside YAML.
//
// A Scope keeps its first error and from then on gives zero values, so callers
// check once, at the end.
package expr

import (
	"errors"
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"

	"podtailor.dev/podtailor/internal/memo"
)

// Budget is the cost that all expressions may spend on one object. A unit is
// about one CEL operation, or one value or ten characters that it gives.
const Budget = 2_000_000

var errBudget = fmt.Errorf("the expressions cost more than the limit of %d units", Budget)

// Finder lists the known objects of a kind. An empty namespace or name matches
// every one.
type Finder func(group, kind, namespace, name string) []any

// Checked holds the expressions of one document, parsed and checked, for all the
// environments that declare its names. The zero value is ready.
type Checked = memo.Map[string, *cel.Ast]

// Env compiles each expression once, on first use. It is safe for concurrent use.
type Env struct {
	cel      *cel.Env
	checked  *Checked
	programs memo.Map[string, cel.Program]
}

// NewEnv returns an environment in which the given names are declared.
func NewEnv(names []string, find Finder, checked *Checked) (*Env, error) {
	options := []cel.EnvOption{
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		// Without this, text where a map belongs would read as an absent field.
		cel.EnableErrorOnBadPresenceTest(true),
		ext.Strings(), ext.Lists(), ext.Math(), ext.Regex(), ext.Bindings(), ext.TwoVarComprehensions(),
	}
	for _, name := range names {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	env, err := cel.NewEnv(append(options, functions(find)...)...)
	return &Env{cel: env, checked: checked}, err
}

// Check reports whether an expression compiles.
func (e *Env) Check(source string) error {
	_, err := e.program(source)
	return err
}

// CheckText reports whether every ${...} in a text compiles.
func (e *Env) CheckText(text string) error {
	parts, err := split(text)
	for _, p := range parts {
		if p.code && err == nil {
			err = e.Check(p.text)
		}
	}
	return err
}

func (e *Env) program(source string) (cel.Program, error) {
	return e.programs.Get(source, func() (cel.Program, error) {
		ast, err := e.checked.Get(source, func() (*cel.Ast, error) {
			ast, issues := e.cel.Compile(source)
			if issues.Err() != nil {
				return nil, errors.New(issues.Errors()[0].Message)
			}
			return ast, nil
		})
		if err != nil {
			return nil, err
		}
		return e.cel.Program(ast, cel.CostLimit(Budget))
	})
}
