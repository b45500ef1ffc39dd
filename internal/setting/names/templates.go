package names

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"strings"
	"text/template/parse"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Named templates may include one another without end.
const (
	maxIncludeDepth = 12
	maxSteps        = 2_000_000
)

// InTemplates lists the values that the templates of a chart and its subcharts
// read. It follows with, range, variables and named templates, down every
// branch. Values are those that the chart is rendered with; they give the keys
// that a range runs over.
func InTemplates(root *chartv2.Chart, values map[string]any) []Name {
	r := &reader{values: values, defined: map[string]*parse.Tree{}, seen: map[string]bool{}, included: map[string]term{}}
	type file struct {
		at   fieldpath.Path
		tree *parse.Tree
	}
	var files []file
	for at, chart := range charts(root) {
		for _, template := range chart.Templates {
			tree, trees := parse.New(template.Name), map[string]*parse.Tree{}
			tree.Mode = parse.SkipFuncCheck
			if _, err := tree.Parse(string(template.Data), "", "", trees); err != nil {
				continue
			}
			for name, defined := range trees {
				// A chart's definitions win over those of its subcharts.
				if r.defined[name] == nil {
					r.defined[name] = defined
				}
			}
			if base := path.Base(template.Name); !strings.HasPrefix(base, "_") && base != "NOTES.txt" {
				files = append(files, file{at, tree})
			}
		}
	}
	for _, f := range files {
		r.chart, r.file, r.under = f.at, f.tree.Name, ""
		top := term{fields: map[string]term{"Values": {paths: []fieldpath.Path{f.at}}}}
		r.walk(f.tree.Root, scope{".": top, "$": top})
	}
	return r.names
}

// reader runs templates on the places of values rather than on values.
type reader struct {
	values  map[string]any
	defined map[string]*parse.Tree
	// included remembers what a named template writes for an argument.
	included map[string]term
	// chart is the place of the values of the chart whose file is being read.
	chart fieldpath.Path
	file  string
	// under is the key that the text so far ends with, and written is what the
	// current named template has written.
	under        string
	written      term
	depth, steps int

	names []Name
	seen  map[string]bool
}

// scope holds the variables, and the dot as ".".
type scope map[string]term

var lastKey = regexp.MustCompile(`([\w.-]+)["']?[:=]\s*["'|>-]*$`)

func (r *reader) walk(node parse.Node, s scope) {
	if r.steps++; r.steps > maxSteps {
		return
	}
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			for _, child := range node.Nodes {
				r.walk(child, s)
			}
		}
	case *parse.TextNode:
		const longestKey = 80
		if text := strings.TrimSpace(string(node.Text[max(0, len(node.Text)-2*longestKey):])); text != "" {
			r.under = ""
			if m := lastKey.FindStringSubmatch(text[strings.LastIndexByte(text, '\n')+1:]); m != nil {
				r.under = m[1]
			}
		}
	case *parse.ActionNode:
		if t := r.pipe(node.Pipe, s); len(node.Pipe.Decl) == 0 {
			r.note(t, r.under, max(t.form, Printed))
			r.written, r.under = r.written.or(t), ""
		}
	case *parse.TemplateNode:
		r.written = r.written.or(r.include(node.Name, r.pipe(node.Pipe, s)))
	case *parse.IfNode:
		r.note(r.pipe(node.Pipe, s), "", Unwritten)
		r.branches(&node.BranchNode, s, s)
	case *parse.WithNode:
		inner := maps.Clone(s)
		inner["."] = r.pipe(node.Pipe, inner)
		r.note(inner["."], "", Unwritten)
		r.branches(&node.BranchNode, inner, s)
	case *parse.RangeNode:
		inner := maps.Clone(s)
		ranged := r.pipe(node.Pipe, inner)
		r.note(ranged, r.under, Structured)
		inner["."] = r.elements(ranged)
		for _, variable := range node.Pipe.Decl {
			inner[variable.Ident[0]] = inner["."]
		}
		r.branches(&node.BranchNode, inner, s)
	}
}

// branches reads both ways on. What the first assigns to an outer variable
// stays possible after it.
func (r *reader) branches(node *parse.BranchNode, inner, outer scope) {
	under := r.under
	r.walk(node.List, inner)
	for name, t := range outer {
		if name != "." {
			outer[name] = t.or(inner[name])
		}
	}
	if node.ElseList != nil {
		r.under = under
		r.walk(node.ElseList, outer)
	}
	r.under = cmp.Or(r.under, under)
}

func (r *reader) include(name string, argument term) term {
	tree := r.defined[name]
	if tree == nil || r.depth >= maxIncludeDepth {
		return argument
	}
	key := name + "\x00" + r.under + "\x00" + argument.String()
	written, ok := r.included[key]
	if !ok {
		r.included[key] = term{}
		outer, under := r.written, r.under
		r.written = term{}
		r.depth++
		r.walk(tree.Root, scope{".": argument, "$": argument})
		r.depth--
		written, r.written, r.under = r.written, outer, under
		written.form, written.isOutput = Unwritten, true
		r.included[key] = written
	}
	return written
}

func (r *reader) note(t term, under string, form Form) {
	for _, at := range t.paths {
		name := Name{Path: fromTop(r.chart, at), Under: under, Form: form}
		if r.depth == 0 {
			name.Template = r.file
		}
		if key := name.Template + spell(name.Path) + "\x00" + under + string(rune('0'+form)); len(at) > len(r.chart) && !r.seen[key] {
			r.seen[key] = true
			r.names = append(r.names, name)
		}
	}
}
