package yamledit

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// editor is a document while it is changed. Every splice makes the nodes parsed
// before it stale.
type editor struct {
	document
	style style
}

// become returns the document's text, changed to hold want.
func (d document) become(have, want any, remarks []Edit) (string, error) {
	if equal(have, want) {
		return d.text, nil
	}
	e := editor{document: d}
	if err := e.reach(have, want); err != nil {
		return "", err
	}
	if e.hasTwinKeys() {
		return "", errUnsupported
	}
	if len(remarks) > 0 && !e.isJSON {
		e.comment(remarks, want)
		if !e.holds(want) {
			return "", errUnsupported
		}
	}
	if d.text != "" && !strings.HasSuffix(d.text, "\n") {
		return e.unend(want), nil
	}
	return e.text, nil
}

// unend drops a last line break that an edit has left, unless a value needs it.
func (e *editor) unend(want any) string {
	bare := e.document
	if bare.text = strings.TrimSuffix(e.text, e.eol); bare.holds(want) {
		return bare.text
	}
	return e.text
}

func (d document) holds(want any) bool {
	have, err := d.decode()
	return err == nil && equal(have, want)
}

// reach splices until the text decodes to want. A round ends early when it had
// to deal with an alias, since that changes what is left to do.
func (e *editor) reach(have, want any) error {
	steps := plan(nil, nil, have, want)
	// A round for an alias gives one key or one alias a copy of its own.
	aliasRounds := (len(steps) + 1) * (strings.Count(e.text, "*") + strings.Count(e.text, ":") + 1)
	for wholeRounds := 0; len(steps) > 0; {
		whole, err := e.round(steps, want)
		if err == nil {
			have, err = e.decode()
		}
		if whole {
			wholeRounds++
			// What a whole round leaves undone is white space that a block
			// scalar has taken in or lost.
			e.style.quoteLines = wholeRounds > 1
		} else {
			aliasRounds--
		}
		if err != nil || wholeRounds > 4 || aliasRounds < 0 {
			return errUnsupported
		}
		steps = plan(nil, nil, have, want)
	}
	return nil
}

func (e *editor) round(steps []step, want any) (whole bool, err error) {
	for first := true; len(steps) > 0; first = false {
		root, err := parse(e.text, e.isJSON)
		if err != nil {
			return false, err
		}
		e.style.learn(e.text, root)
		now, later := independent(steps)
		free := slices.DeleteFunc(slices.Clone(now), func(s step) bool { return e.obstacle(root, s) != nil })
		if len(free) == 0 {
			// Only a fresh plan can tell whether all aliases are to change alike.
			if first && !e.changeForAll(root, steps, want) {
				e.obstacle(root, steps[0])()
			}
			return false, nil
		}
		if !e.takeAll(root, free) {
			return false, errUnsupported
		}
		if len(free) < len(now) {
			return false, nil
		}
		steps = later
	}
	return true, nil
}

// takeAll makes independent steps from the bottom up, so that one parse serves
// them all.
func (e *editor) takeAll(root *node, steps []step) bool {
	type placed struct {
		step
		start int
	}
	var all []placed
	for _, s := range steps {
		n := root.find(s.scope())
		if n == nil {
			return false
		}
		all = append(all, placed{s, n.holder.start})
	}
	slices.SortFunc(all, func(a, b placed) int { return b.start - a.start })
	for _, p := range all {
		if !e.take(root, p.step) {
			return false
		}
	}
	return true
}

// changeForAll takes the first step at the anchor, if everything that this
// changes was to change in the same way.
func (e *editor) changeForAll(root *node, steps []step, want any) bool {
	trial := *e
	if !trial.take(root, steps[0]) {
		return false
	}
	have, err := trial.decode()
	if err != nil {
		return false
	}
	left := plan(nil, nil, have, want)
	unplanned := func(s step) bool {
		return !slices.ContainsFunc(steps, func(planned step) bool { return equal(s, planned) })
	}
	if len(left) >= len(steps) || slices.ContainsFunc(left, unplanned) {
		return false
	}
	*e = trial
	return true
}

// take makes one step where its path is written, following aliases. It reports
// whether there is such a place.
func (e *editor) take(root *node, s step) bool {
	path := s.path
	if s.action == insert {
		path = path[:len(path)-1]
	}
	n := root.find(path)
	if n == nil {
		return false
	}
	switch s.action {
	case replace:
		e.replace(n.holder, s.value, n.Anchor)
	case insert:
		e.insert(n.resolved(), s.path[len(path)], s.value)
	case remove:
		e.remove(n.holder)
	}
	return true
}

// find returns the node that a path of keys and positions leads to, or nil.
func (n *node) find(path fieldpath.Path) *node {
	for _, s := range path {
		if n = n.resolved().child(s); n == nil {
			return nil
		}
	}
	return n
}

func (n *node) child(s fieldpath.Step) *node {
	if s.Kind == fieldpath.ByIndex {
		if s.Index < len(n.entries) {
			return n.entries[s.Index].value
		}
		return nil
	}
	own, merge := n.lookup(s.Key)
	switch {
	case own != nil:
		return own.value
	case merge != nil && merge.value.target != nil:
		return merge.value.target.child(s)
	}
	return nil
}

// splice puts text, whose line breaks are \n, in place of a stretch.
func (e *editor) splice(from, to int, text string) {
	e.text = e.text[:from] + strings.ReplaceAll(text, "\n", e.eol) + e.text[to:]
}

func (e *editor) replace(at *entry, value any, anchor string) {
	old := at.value
	// A placeholder such as {} gives way to block style, but {a: 1} is a choice.
	if at.inFlow() || e.isJSON || old.bracketed && len(old.entries) > 0 {
		e.replaceInFlow(at, value, anchor)
	} else {
		e.replaceInBlock(at, value, anchor)
	}
}

func (e *editor) insert(into *node, at fieldpath.Step, value any) {
	switch {
	case len(into.entries) == 0 && at.Kind == fieldpath.ByKey:
		e.replace(into.holder, map[string]any{at.Key: value}, into.Anchor)
	case len(into.entries) == 0:
		e.replace(into.holder, []any{value}, into.Anchor)
	case into.isBlockCollection():
		e.insertInBlock(into, at, value)
	default:
		e.insertInFlow(into, at, value)
	}
}

func (e *editor) remove(at *entry) {
	if at.inFlow() {
		e.removeFromFlow(at)
	} else {
		e.removeFromBlock(at)
	}
}
