package names

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"text/template/parse"
	"unicode"

	"golang.org/x/sync/errgroup"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// Named templates may include one another without end.
const (
	maxIncludeDepth = 16
	maxSteps        = 2_000_000
)

// InTemplates lists the values that the templates of a chart and its subcharts
// read. It follows with, range, variables and named templates, down every
// branch. Values are those that the chart is rendered with; they give the keys
// that a range runs over.
func InTemplates(root *chartv2.Chart, values map[string]any) []Name {
	r := &reader{defined: map[string]*parse.Tree{}, seen: map[mention]bool{}, included: map[string]term{}}
	top := &spot{value: values}
	var files []*file
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for at, chart := range charts(root) {
		own := top
		for _, step := range at {
			own = cmp.Or(own.at(step), &spot{path: at})
		}
		for _, template := range chart.Templates {
			f := &file{values: own, tree: parse.New(template.Name), defined: map[string]*parse.Tree{}}
			f.tree.Mode = parse.SkipFuncCheck
			files = append(files, f)
			parsing.Go(func() error {
				_, err := f.tree.Parse(string(template.Data), "", "", f.defined)
				return err
			})
		}
	}
	// The chart has rendered, so a file that does not parse is one that Helm skips.
	_ = parsing.Wait()
	// A chart's definitions win over those of its subcharts.
	for _, f := range slices.Backward(files) {
		maps.Copy(r.defined, f.defined)
	}
	for _, f := range files {
		if base := path.Base(f.tree.Name); !strings.HasPrefix(base, "_") && base != "NOTES.txt" {
			r.chart, r.file, r.under = f.values.path, f.tree.Name, ""
			context := term{fields: map[string]term{"Values": {spots: []*spot{f.values}}}}
			r.walk(f.tree.Root, scope{".": context, "$": context})
		}
	}
	return r.names
}

// file is a parsed template, with the values of its chart.
type file struct {
	values  *spot
	tree    *parse.Tree
	defined map[string]*parse.Tree
}

// reader runs templates on the places of values rather than on values.
type reader struct {
	defined map[string]*parse.Tree
	// included remembers what a named template writes for an argument.
	included map[string]term
	// chart is the place of the values of the chart whose file is being read.
	chart fieldpath.Path
	file  string
	// under is the key that the text so far ends with, and written is what the
	// current named template has written.
	under   string
	written term
	// ranging is set while the subject of a range is noted.
	ranging bool
	steps   int
	// open are the named templates that are being read.
	open []string

	names []Name
	seen  map[mention]bool
}

// mention tells names apart.
type mention struct {
	*spot
	under, template string
	form            Form
	ranged          bool
}

// scope holds the variables, and the dot as ".".
type scope map[string]term

// lastKey is the key that a text ends with, if nothing but the start of a value
// follows it.
func lastKey(text []byte) string {
	text = bytes.TrimRight(bytes.TrimRight(text, `"'|>-`), " \t")
	if len(text) == 0 || (text[len(text)-1] != ':' && text[len(text)-1] != '=') {
		return ""
	}
	text = bytes.TrimRight(text[:len(text)-1], `"'`)
	before := bytes.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-", r)
	})
	return string(text[len(before):])
}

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
		if text := bytes.TrimSpace(node.Text); len(text) > 0 {
			r.under = lastKey(text)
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
		r.ranging = true
		r.note(ranged, r.under, Structured)
		r.ranging = false
		inner["."] = ranged.elements()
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
	if !sameMap(inner, outer) {
		for name, t := range outer {
			if name != "." {
				outer[name] = t.or(inner[name])
			}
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
	// A template that calls itself is followed into itself once.
	if i := slices.Index(r.open, name); tree == nil || len(r.open) >= maxIncludeDepth || i >= 0 && slices.Contains(r.open[i+1:], name) {
		return argument
	}
	key := string(argument.key([]byte(name+"\x00"+r.under+"\x00"), maxNesting))
	written, ok := r.included[key]
	if !ok {
		r.included[key] = term{}
		outer, under := r.written, r.under
		r.written = term{}
		r.open = append(r.open, name)
		r.walk(tree.Root, scope{".": argument, "$": argument})
		r.open = r.open[:len(r.open)-1]
		written, r.written, r.under = r.written, outer, under
		written.form, written.isOutput = Unwritten, true
		r.included[key] = written
	}
	return written
}

func (r *reader) note(t term, under string, form Form) {
	m := mention{under: under, form: form, ranged: r.ranging}
	if len(r.open) == 0 {
		m.template = r.file
	}
	for _, m.spot = range t.spots {
		if len(m.path) > len(r.chart) && !r.seen[m] {
			r.seen[m] = true
			r.names = append(r.names, Name{Path: fromTop(r.chart, m.path), Under: under, Form: form, Ranged: m.ranged, Template: m.template})
		}
	}
}
