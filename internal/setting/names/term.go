package names

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Unions feed on one another, so their size is bounded.
const (
	maxPaths   = 64
	maxNesting = 4
)

// term is what an expression may stand for.
type term struct {
	// paths are places in the values.
	paths []fieldpath.Path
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
	out := term{paths: slices.Clip(t.paths), texts: slices.Clip(t.texts), fields: t.fields, form: max(t.form, other.form), isOutput: t.isOutput || other.isOutput}
	for _, path := range other.paths {
		if len(out.paths) < maxPaths && !slices.ContainsFunc(out.paths, func(p fieldpath.Path) bool { return slices.Equal(p, path) }) {
			out.paths = append(out.paths, path)
		}
	}
	for _, text := range other.texts {
		if len(out.texts) < maxPaths && !slices.Contains(out.texts, text) {
			out.texts = append(out.texts, text)
		}
	}
	if len(t.fields) == 0 {
		out.fields = other.fields
	} else if len(other.fields) > 0 && depth > 0 {
		out.fields = maps.Clone(t.fields)
		for key, field := range other.fields {
			out.fields[key] = out.fields[key].union(field, depth-1)
		}
	}
	return out
}

func (t term) field(keys ...string) term {
	for _, key := range keys {
		var below term
		for _, path := range t.paths {
			below.paths = append(below.paths, path.Key(key))
		}
		t = t.fields[key].or(below)
	}
	return t
}

// String tells terms apart.
func (t term) String() string { return t.spelled(maxNesting) }

func (t term) spelled(depth int) string {
	parts := slices.Clone(t.texts)
	for _, path := range t.paths {
		parts = append(parts, spell(path))
	}
	if depth > 0 {
		for _, key := range slices.Sorted(maps.Keys(t.fields)) {
			parts = append(parts, key+"{"+t.fields[key].spelled(depth-1)+"}")
		}
	}
	return strings.Join(parts, ",")
}

// spell is a quicker Path.String, for keys of maps.
func spell(path fieldpath.Path) string {
	var b strings.Builder
	for _, step := range path {
		b.WriteString("." + step.Key)
		if step.Kind == fieldpath.ByIndex {
			b.WriteString(strconv.Itoa(step.Index))
		}
	}
	return b.String()
}

// elements is what a range over t, or an index by an unknown key, may give.
func (r *reader) elements(t term) term {
	out := term{texts: t.texts}
	for _, path := range t.paths {
		switch value, _ := path.Get(r.values); value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				out.paths = append(out.paths, path.Key(key))
			}
		case []any:
			for i := range value {
				out.paths = append(out.paths, path.Element(value, i))
			}
		}
	}
	out.paths = out.paths[:min(len(out.paths), maxPaths)]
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
