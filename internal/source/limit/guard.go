package limit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// The functions that a guarded template calls.
const (
	// stepFunction is called at the start of every loop body and named template.
	stepFunction = "podtailorStep"
	// showFunction is given every value that an action prints.
	showFunction = "podtailorShow"
	// textFunction is given the text that Helm's tpl is about to run.
	textFunction = "podtailorText"
)

// Guard returns a template that can be stopped even where it calls no function,
// and that prints no value without end. It needs the functions of Run. Its
// output and line numbers are the same.
func Guard(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	top, trees := parse.New(stepFunction), map[string]*parse.Tree{}
	top.Mode = parse.SkipFuncCheck
	if _, err := top.Parse(text, "", "", trees); err != nil {
		return text // Its engine reports this.
	}
	g := &guard{text: text}
	for _, tree := range trees {
		// An empty definition must stay empty, or it would replace an earlier one.
		if tree != top && !parse.IsEmptyTree(tree.Root) {
			g.step(tree.Root)
		}
		g.visit(tree.Root)
	}
	slices.SortStableFunc(g.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var out strings.Builder
	done := 0
	for _, next := range g.insertions {
		out.WriteString(text[done:next.at])
		out.WriteString(next.text)
		done = next.at
	}
	out.WriteString(text[done:])
	return out.String()
}

// unguarded takes the guards out of the code that an error quotes.
func unguarded(err error) error {
	if err == nil || !strings.Contains(err.Error(), "podtailor") {
		return err
	}
	return errors.New(strings.NewReplacer(
		"("+textFunction+" ", "", " | "+showFunction+")", "", " | "+showFunction, "",
		"{{"+stepFunction+"}}", "", "{{"+stepFunction+" -}}", "",
	).Replace(err.Error()))
}

type guard struct {
	text       string
	insertions []insertion
}

type insertion struct {
	at   int
	text string
}

func (g *guard) insert(at int, text string) { g.insertions = append(g.insertions, insertion{at, text}) }

func (g *guard) visit(node parse.Node) {
	switch node := node.(type) {
	case *parse.ListNode:
		for i := 0; node != nil && i < len(node.Nodes); i++ {
			g.visit(node.Nodes[i])
		}
	case *parse.RangeNode:
		g.step(node.List)
		g.visit(&node.BranchNode)
	case *parse.IfNode:
		g.visit(&node.BranchNode)
	case *parse.WithNode:
		g.visit(&node.BranchNode)
	case *parse.BranchNode:
		g.visit(node.Pipe)
		g.visit(node.List)
		g.visit(node.ElseList)
	case *parse.ActionNode:
		if g.visit(node.Pipe); len(node.Pipe.Decl) == 0 {
			// A pipeline may end in a bar with nothing after it.
			g.insert(len(strings.TrimRight(g.text[:g.end(int(node.Pos), "")], space+"|")), " | "+showFunction)
		}
	case *parse.TemplateNode:
		g.visit(node.Pipe)
	case *parse.ChainNode:
		g.visit(node.Node)
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			g.command(node.Cmds[i])
		}
	}
}

const space = " \t\r\n"

func (g *guard) command(command *parse.CommandNode) {
	for _, argument := range command.Args {
		g.visit(argument)
	}
	if name, ok := command.Args[0].(*parse.IdentifierNode); ok && name.Ident == "tpl" && len(command.Args) > 1 {
		start := len(g.text) - len(strings.TrimLeft(g.text[int(name.Pos)+len(name.Ident):], space))
		g.insert(start, "("+textFunction+" ")
		g.insert(g.end(start, space+"|)"), " | "+showFunction+")")
	}
}

func (g *guard) step(body *parse.ListNode) {
	// Only space and comments lie between a body and the action that opens it.
	at, trim := strings.LastIndex(g.text[:body.Pos], "}}")+len("}}"), ""
	if strings.HasSuffix(g.text[:at], "-}}") {
		trim = " -"
	}
	g.insert(at, "{{"+stepFunction+trim+"}}")
}

// end finds what the syntax tree does not keep: the end of the action, or the
// first of the stops outside quotes and parentheses.
func (g *guard) end(at int, stops string) int {
	for depth := 0; ; at++ {
		rest := g.text[at:]
		switch {
		case strings.HasPrefix(rest, "}}"), strings.HasPrefix(rest, "-}}"), depth == 0 && strings.IndexByte(stops, rest[0]) >= 0:
			return at
		case rest[0] == '(':
			depth++
		case rest[0] == ')':
			depth--
		case rest[0] == '"', rest[0] == '`', rest[0] == '\'':
			quoted, _ := strconv.QuotedPrefix(rest)
			at += max(len(quoted)-1, 0)
		}
	}
}
