package limit

import (
	"slices"
	"strings"
	"text/template/parse"
)

// stepFunction is called at the start of every loop body and named template.
const stepFunction = "podtailorStep"

// Guard returns a template that can be stopped even where it calls no function.
// It needs the functions of Run. Its output and line numbers are the same.
func Guard(text string) string {
	var out strings.Builder
	done := 0
	for _, start := range bodyStarts(text) {
		// Only space and comments lie between a body and the action that opens it.
		at := strings.LastIndex(text[:start], "}}") + len("}}")
		out.WriteString(text[done:at] + "{{" + stepFunction)
		if strings.HasSuffix(text[:at], "-}}") {
			out.WriteString(" -")
		}
		out.WriteString("}}")
		done = at
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// bodyStarts is empty for a template that does not parse, which its engine reports.
func bodyStarts(text string) []int {
	if !strings.Contains(text, "range") && !strings.Contains(text, "define") {
		return nil
	}
	top, trees := parse.New(stepFunction), map[string]*parse.Tree{}
	top.Mode = parse.SkipFuncCheck
	if _, err := top.Parse(text, "", "", trees); err != nil {
		return nil
	}
	var starts []int
	var visit func(*parse.ListNode)
	visit = func(list *parse.ListNode) {
		if list == nil {
			return
		}
		for _, node := range list.Nodes {
			var branch *parse.BranchNode
			switch node := node.(type) {
			case *parse.RangeNode:
				branch = &node.BranchNode
				starts = append(starts, int(node.List.Pos))
			case *parse.IfNode:
				branch = &node.BranchNode
			case *parse.WithNode:
				branch = &node.BranchNode
			default:
				continue
			}
			visit(branch.List)
			visit(branch.ElseList)
		}
	}
	for _, tree := range trees {
		// An empty definition must stay empty, or it would replace an earlier one.
		if tree != top && !parse.IsEmptyTree(tree.Root) {
			starts = append(starts, int(tree.Root.Pos))
		}
		visit(tree.Root)
	}
	slices.Sort(starts)
	return starts
}
