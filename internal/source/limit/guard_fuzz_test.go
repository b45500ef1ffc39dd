package limit

import (
	"slices"
	"strings"
	"testing"
	"text/template/parse"

	"pgregory.net/rapid"
)

// FuzzGuard holds the guard's scanner to Go's parser: without its guards the
// syntax tree is the same, and no guard is missing from it.
func FuzzGuard(f *testing.F) {
	f.Add(`{{define "a" -}} {{/* }} */}}{{range $i := .a.b}}{{tpl (print "}}" ')') . | f -}}{{else}}{{block "b" tpl $.a.b 1}}{{(.a).b|}}{{end}}{{end}}{{end}}`)
	f.Add("a {{- $x := `}}` }}{{$x = 1}}{{$x | quote}}{{with tpl .a.tpl .}}{{template \"a\" .}}{{else if 1}}{{-1}}{{end}}{{define \"e\"}} {{end}}")
	f.Add(`{{range .}} {{- /* c */ -}} {{break}}{{continue}}{{end}}{{ "a\"" | f (tpl (tpl . 1) 2) }}`)
	f.Fuzz(func(t *testing.T, text string) { checkGuard(t, text) })
}

// Random bytes seldom make an action, so this draws whole tokens.
func TestGuardOnTokens(t *testing.T) {
	tokens := rapid.SliceOfN(rapid.SampledFrom([]string{
		" ", " ", " ", "\n", "tpl", "tpl ", "f", "quote", ".", ".a", "$", "$ :=", "$=", "1", "-1", "-", "(", ")", "|", `"a"`, `"}}\""`, "`|`", "'('", "nil", "é",
	}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			opening := rapid.SampledFrom([]string{"", "- ", "if", "range", "with", `template "a"`, `block "a"`}).Draw(t, "opening")
			text := "{{" + opening + strings.Join(tokens.Draw(t, "code"), "") + "}}"
			checkGuard(t, text)
			checkGuard(t, text+"{{end}}")
		}
	})
}

func checkGuard(t rapid.TB, text string) {
	if strings.Contains(text, "podtailor") {
		return
	}
	guarded := Guard(text)
	want, errPlain := parsed(text)
	got, errGuarded := parsed(guarded)
	if (errPlain == nil) != (errGuarded == nil) || strings.Count(text, "\n") != strings.Count(guarded, "\n") {
		t.Fatalf("%q gives %v, but guarded as %q, %v", text, errPlain, guarded, errGuarded)
	}
	if errPlain != nil {
		return
	}
	for name, tree := range want {
		if parse.IsEmptyTree(tree.Root) != parse.IsEmptyTree(got[name].Root) {
			t.Fatalf("in %q, %q is no longer empty", guarded, name)
		}
		strip(t, got[name].Root, name != topName && hasAction(tree.Root))
		if got[name].Root.String() != tree.Root.String() {
			t.Fatalf("%q is guarded as %q, which means %q", text, guarded, got[name].Root)
		}
	}
}

const topName = "podtailor"

func parsed(text string) (map[string]*parse.Tree, error) {
	tree, trees := parse.New(topName), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(text, "", "", trees)
	return trees, err
}

func isAction(node parse.Node) bool { return node.Type() != parse.NodeText }

func hasAction(list *parse.ListNode) bool { return slices.ContainsFunc(list.Nodes, isAction) }

// strip takes the guards out of a syntax tree, and fails where one is missing.
func strip(t rapid.TB, node parse.Node, needsStep bool) {
	branch := func(b *parse.BranchNode) {
		strip(t, b.Pipe, false)
		strip(t, b.List, b.NodeType == parse.NodeRange)
		if b.ElseList != nil {
			strip(t, b.ElseList, false)
		}
	}
	switch node := node.(type) {
	case *parse.ListNode:
		if first := slices.IndexFunc(node.Nodes, isAction); needsStep {
			if first < 0 || node.Nodes[first].String() != "{{"+stepFunction+"}}" {
				t.Fatalf("%q takes no step", node)
			}
			node.Nodes = slices.Delete(node.Nodes, first, first+1)
		}
		for _, child := range node.Nodes {
			strip(t, child, false)
		}
	case *parse.IfNode:
		branch(&node.BranchNode)
	case *parse.RangeNode:
		branch(&node.BranchNode)
	case *parse.WithNode:
		branch(&node.BranchNode)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			strip(t, node.Pipe, false)
		}
	case *parse.ChainNode:
		strip(t, node.Node, false)
	case *parse.ActionNode:
		commands := node.Pipe.Cmds
		switch last := commands[len(commands)-1].Args[0]; {
		case len(node.Pipe.Decl) > 0, last.Type() == parse.NodeString, slices.Contains(givesText, last.String()):
		case last.String() == showFunction:
			node.Pipe.Cmds = commands[:len(commands)-1]
		default:
			t.Fatalf("%q prints without a guard", node)
		}
		strip(t, node.Pipe, false)
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			for i, argument := range command.Args {
				if pipe, ok := argument.(*parse.PipeNode); ok && strings.HasPrefix(pipe.String(), textFunction) {
					command.Args[i] = pipe.Cmds[0].Args[1]
				} else if i == 1 && command.Args[0].Type() == parse.NodeIdentifier && command.Args[0].String() == "tpl" {
					t.Fatalf("%q runs text without a guard", command)
				}
				strip(t, command.Args[i], false)
			}
		}
	}
}
