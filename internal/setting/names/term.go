package names

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"text/template/parse"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Unions feed on one another, so their size is bounded.
const (
	// MaxElements is how many elements of one list or map a range is followed through.
	MaxElements = 64
	maxNesting  = 4
)

// anyKey stands among the fields of a dict for those whose keys are computed.
const anyKey = "*"

// term is what an expression may stand for.
type term struct {
	spots []*spot
	// fields are those of a dict, or of the top scope.
	fields map[string]term
	// texts are string constants.
	texts []string
	form  Form
	// isOutput marks what a named template has written, in a form already noted.
	isOutput bool
}

func (t term) or(other term) term { return t.union(other, maxNesting) }

func (t term) union(other term, depth int) term {
	out := term{
		spots: merged(t.spots, other.spots), texts: merged(t.texts, other.texts), fields: t.fields,
		form: max(t.form, other.form), isOutput: t.isOutput || other.isOutput,
	}
	if len(t.fields) == 0 {
		out.fields = other.fields
	} else if len(other.fields) > 0 && depth > 0 && !sameMap(t.fields, other.fields) {
		out.fields = maps.Clone(t.fields)
		for key, field := range other.fields {
			out.fields[key] = out.fields[key].union(field, depth-1)
		}
	}
	return out
}

func merged[T comparable](list, more []T) []T {
	if len(list) == 0 {
		return more[:min(len(more), MaxElements)]
	}
	list = slices.Clip(list)
	for _, element := range more {
		if len(list) < MaxElements && !slices.Contains(list, element) {
			list = append(list, element)
		}
	}
	return list
}

func sameMap(a, b map[string]term) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
}

func (t term) field(keys ...string) term {
	for _, key := range keys {
		var below term
		for _, s := range t.spots {
			if next := s.at(fieldpath.Step{Key: key}); next != nil {
				below.spots = append(below.spots, next)
			}
		}
		t = t.fields[key].or(t.fields[anyKey]).or(below)
	}
	return t
}

// key appends to out what tells the term from others.
func (t term) key(out []byte, depth int) []byte {
	for _, text := range t.texts {
		out = append(append(out, text...), ',')
	}
	for _, s := range t.spots {
		out = fmt.Appendf(out, "%p", s)
	}
	if depth > 0 && len(t.fields) > 0 {
		for _, name := range slices.Sorted(maps.Keys(t.fields)) {
			out = append(t.fields[name].key(append(append(out, name...), '{'), depth-1), '}')
		}
	}
	return out
}

// elements is what a range over t, or an index by an unknown key, may give.
func (t term) elements() term {
	out := term{texts: t.texts}
	for _, s := range t.spots {
		all := s.all()
		out.spots = append(out.spots, all[:min(len(all), MaxElements-len(out.spots))]...)
	}
	out = out.or(t.fields[anyKey])
	if _, isList := t.fields["0"]; isList {
		for _, key := range slices.Sorted(maps.Keys(t.fields)) {
			out = out.or(t.fields[key])
		}
	}
	return out
}

func (r *reader) pipe(pipe *parse.PipeNode, s scope) term {
	if pipe == nil {
		return term{}
	}
	var result term
	for i, command := range pipe.Cmds {
		var args []term
		for _, arg := range command.Args[1:] {
			args = append(args, r.operand(arg, s))
		}
		if i > 0 {
			args = append(args, result)
		}
		if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
			result = r.call(function.Ident, args)
			if variable, ok := command.Args[min(1, len(command.Args)-1)].(*parse.VariableNode); ok && len(variable.Ident) == 1 && changesFirst(function.Ident) {
				s[variable.Ident[0]] = result
			}
		} else {
			result = r.operand(command.Args[0], s)
		}
	}
	for _, variable := range pipe.Decl {
		if name := variable.Ident[0]; pipe.IsAssign {
			s[name] = s[name].or(result)
		} else {
			s[name] = result
		}
		r.note(result, "", Unwritten)
	}
	return result
}

func (r *reader) operand(node parse.Node, s scope) term {
	switch node := node.(type) {
	case *parse.DotNode:
		return s["."]
	case *parse.FieldNode:
		return s["."].field(node.Ident...)
	case *parse.VariableNode:
		return s[node.Ident[0]].field(node.Ident[1:]...)
	case *parse.ChainNode:
		return r.operand(node.Node, s).field(node.Field...)
	case *parse.PipeNode:
		return r.pipe(node, s)
	case *parse.StringNode:
		return term{texts: []string{node.Text}}
	case *parse.NumberNode:
		return term{texts: []string{node.Text}}
	}
	return term{}
}
