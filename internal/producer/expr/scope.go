package expr

import (
	"errors"
	"fmt"
	"sync"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/interpreter"
)

// Error is the failure of one expression.
type Error struct {
	Source string
	Cause  error
}

func (e *Error) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Scope gives names their values. It is not safe for concurrent use.
type Scope struct {
	*run
	parent *Scope
	values map[string]any
	// pending holds the variables that nothing has needed yet.
	pending map[string]any
}

// run is what a scope shares with those inside it.
type run struct {
	env  *Env
	left int
	err  error
	// later guards the scopes once they are shared.
	later sync.Mutex
}

// circular stands for a variable while it is being evaluated.
type circular struct{}

// Scope returns an outermost scope with a fresh budget.
func (e *Env) Scope(values map[string]any) *Scope {
	return &Scope{run: &run{env: e, left: Budget}, values: values}
}

// With returns an inner scope with one more name.
func (s *Scope) With(name string, value any) *Scope {
	return &Scope{run: s.run, parent: s, values: map[string]any{name: value}}
}

// Define returns an inner scope with variables, each rendered when first needed.
func (s *Scope) Define(variables map[string]any) *Scope {
	return &Scope{run: s.run, parent: s, values: map[string]any{}, pending: variables}
}

// Fail records an error, which may be nil, unless there is one already.
func (s *Scope) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Finish returns the first error, and readies the scope for further use.
func (s *Scope) Finish() error {
	err := s.err
	s.err, s.left = nil, Budget
	return err
}

// Later runs do, which evaluates in a finished scope, and returns its first
// error. Unlike all else here, it is safe for concurrent use.
func (s *Scope) Later(do func()) error {
	s.later.Lock()
	defer s.later.Unlock()
	do()
	return s.Finish()
}

// ResolveName implements CEL's Activation.
func (s *Scope) ResolveName(name string) (any, bool) {
	value, ok := s.values[name]
	if template, defined := s.pending[name]; !ok && defined {
		s.values[name] = circular{}
		value, ok = s.Render(template), true
		s.values[name] = value
		if s.err != nil {
			delete(s.values, name)
		}
	}
	if _, loops := value.(circular); loops {
		s.Fail(fmt.Errorf("variable %s needs its own value", name))
	}
	switch {
	case s.err != nil:
		return types.WrapErr(s.err), true
	case !ok && s.parent != nil:
		return s.parent.ResolveName(name)
	}
	return value, ok
}

// Parent implements CEL's Activation.
func (s *Scope) Parent() interpreter.Activation { return nil }

// Eval gives an expression's value as decoded JSON. An empty optional is nil.
func (s *Scope) Eval(source string) any {
	if s.err != nil {
		return nil
	}
	value, err := s.eval(source)
	if err != nil {
		s.Fail(&Error{Source: source, Cause: err})
		return nil
	}
	return value
}

func (s *Scope) eval(source string) (any, error) {
	program, err := s.env.program(source)
	if err != nil {
		return nil, err
	}
	out, details, err := program.Eval(s)
	if errors.As(err, &interpreter.EvalCancelledError{}) {
		return nil, errBudget
	}
	if err != nil {
		return nil, err
	}
	s.left -= int(*details.ActualCost())
	return plain(out, &s.left)
}

// True evaluates a condition. An empty one holds.
func (s *Scope) True(source string) bool {
	if source == "" {
		return true
	}
	holds, ok := s.Eval(source).(bool)
	if !ok {
		s.Fail(&Error{Source: source, Cause: errors.New("a condition must be true or false")})
	}
	return holds
}

// MaxItems is the longest list that forEach takes.
const MaxItems = 1000

// Each returns a scope for every element of a list, with the element bound to
// name. Without a list it returns the scope itself.
func (s *Scope) Each(source, name string) []*Scope {
	if source == "" {
		return []*Scope{s}
	}
	value := s.Eval(source)
	items, ok := value.([]any)
	if (!ok && value != nil) || len(items) > MaxItems {
		s.Fail(&Error{Source: source, Cause: fmt.Errorf("forEach needs a list of at most %d elements", MaxItems)})
		return nil
	}
	scopes := make([]*Scope, len(items))
	for i, item := range items {
		scopes[i] = s.With(name, item)
	}
	return scopes
}
