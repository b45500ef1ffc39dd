package yamledit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// pass gathers changes to one parse of a document, and makes them together. A
// change that touches the text of another is left for a later pass.
type pass struct {
	document
	style style
	root  *node

	splices []splice
	// claimed marks the positions that the splices touch.
	claimed   []bool
	additions map[slot]any
	removals  []*entry
}

type splice struct {
	from, to int
	text     string
}

// slot is a map, or the place before one position of a list.
type slot struct {
	into  *node
	index int
}

func newPass(d document, s style, root *node) *pass {
	return &pass{document: d, style: s, root: root, claimed: make([]bool, len(d.text)+1), additions: map[slot]any{}}
}

// splice puts text, whose line breaks are \n, in place of a stretch. Of two at
// one position, the later comes first.
func (p *pass) splice(from, to int, text string) {
	p.splices = append(p.splices, splice{from, to, strings.ReplaceAll(text, "\n", p.eol)})
}

// whole keeps all of a change's splices, or none.
func (p *pass) whole(change func()) {
	first := len(p.splices)
	change()
	if slices.ContainsFunc(p.splices[first:], func(s splice) bool { return slices.Contains(p.claimed[s.from:s.to+1], true) }) {
		p.splices = p.splices[:first]
	}
	for _, s := range p.splices[first:] {
		for i := s.from; i <= s.to; i++ {
			p.claimed[i] = true
		}
	}
}

// take makes one step where its path is written, following aliases. It reports
// whether there is such a place.
func (p *pass) take(s step) bool {
	path := s.path
	if s.action == insert {
		path = path[:len(path)-1]
	}
	switch n := p.root.find(path); {
	case n == nil:
		return false
	case s.action == replace:
		p.whole(func() { p.replace(n.holder, s.value, n.Anchor) })
	case s.action == insert && !n.resolved().hasSlot(s.path[len(path)]):
		return false // a merge key overrides what is written here
	case s.action == insert:
		p.insert(n.resolved(), s.path[len(path)], s.value)
	default:
		p.removals = append(p.removals, n.holder)
	}
	return true
}

func (p *pass) replace(at *entry, value any, anchor string) {
	old := at.value
	// A placeholder such as {} gives way to block style, but {a: 1} is a choice.
	if at.inFlow() || p.isJSON || old.bracketed && len(old.entries) > 0 {
		p.replaceInFlow(at, value, anchor)
	} else {
		p.replaceInBlock(at, value, anchor)
	}
}

func (n *node) hasSlot(at fieldpath.Step) bool {
	return len(n.entries) > 0 && (n.entries[0].key == nil) == (at.Kind == fieldpath.ByIndex) && at.Index <= len(n.entries)
}

// insert adds a key to a map, or a list of elements to a list.
func (p *pass) insert(into *node, at fieldpath.Step, value any) {
	if at.Kind == fieldpath.ByIndex {
		p.additions[slot{into, at.Index}] = value
		return
	}
	end := slot{into, len(into.entries)}
	fields, ok := p.additions[end].(map[string]any)
	if !ok {
		fields = map[string]any{}
	}
	fields[at.Key], p.additions[end] = value, fields
}

// finish returns the document with the changes.
func (p *pass) finish() (document, error) {
	grows := map[*node]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(p.additions), func(a, b slot) int {
		return cmp.Or(cmp.Compare(b.into.body, a.into.body), cmp.Compare(a.into.end, b.into.end), cmp.Compare(a.index, b.index))
	}) {
		add := p.insertInFlow
		if at.into.isBlockCollection() {
			add = p.insertInBlock
		}
		p.whole(func() { add(at, p.additions[at]) })
		grows[at.into] = true
	}
	// How an entry goes depends on its neighbours, so those have to stay.
	stays := map[slot]bool{}
	for _, at := range p.removals {
		if grows[at.parent] || stays[slot{at.parent, at.index}] {
			continue
		}
		for i := at.index - 1; i <= at.index+1; i++ {
			stays[slot{at.parent, i}] = true
		}
		drop := p.removeFromBlock
		if at.inFlow() {
			drop = p.removeFromFlow
		}
		p.whole(func() { drop(at) })
	}
	return p.spliced()
}

func (p *pass) spliced() (document, error) {
	slices.Reverse(p.splices)
	slices.SortStableFunc(p.splices, func(a, b splice) int { return a.from - b.from })
	var text strings.Builder
	d, done := p.document, 0
	for _, s := range p.splices {
		if s.from < done {
			return d, errUnsupported
		}
		text.WriteString(d.text[done:s.from] + s.text)
		done = s.to
	}
	d.text = text.String() + d.text[done:]
	return d, nil
}
