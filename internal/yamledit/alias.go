package yamledit

import (
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// obstacle looks for text on a step's way that stands for more than one place.
// It returns a splice that brings the step closer to a place of its own, or nil
// when it has one.
func (e *editor) obstacle(root *node, s step) func() {
	n := root
	for i, next := range s.path {
		last := i == len(s.path)-1
		switch {
		case n.target != nil:
			return func() { e.expand(n, last && s.action == remove) }
		case len(n.aliases) > 0:
			return func() { e.moveAnchor(n) }
		case last && s.action == insert:
			return nil
		case next.Kind == fieldpath.ByKey:
			if unshare := e.inherited(n, next, last, s); unshare != nil {
				return unshare
			}
		}
		if n = n.child(next); n == nil {
			return nil
		}
	}
	if s.action == remove && n.holder.key != nil {
		if unshare := e.anchorWithin(n.holder.key); unshare != nil {
			return unshare
		}
		if own := ownEntries(n.holder); own > 1 {
			// An earlier entry with the same key comes to light.
			if unshare := e.anchorWithin(n); unshare != nil {
				return unshare
			}
			return func() { e.remove(n.holder) }
		}
	}
	return e.anchorWithin(n)
}

func ownEntries(like *entry) int {
	count, name := 0, like.name()
	for _, e := range like.parent.entries {
		if !e.isMerge() && e.name() == name {
			count++
		}
	}
	return count
}

// inherited deals with a key that a merge key brings into a map.
func (e *editor) inherited(n *node, key fieldpath.Step, last bool, s step) func() {
	own, merge := n.lookup(key.Key)
	switch {
	case merge == nil:
		return nil
	// To kubectl and Helm, a merge key overrides the entries above it.
	case last && s.action == remove || own != nil && own.start < merge.start:
		return e.dissolve(merge)
	case own != nil:
		return nil
	case last:
		return func() { e.insert(n, key, s.value) }
	}
	return func() { e.insert(n, key, merge.merged()[key.Key]) }
}

// dissolve spells out one of the keys that a merge key brings in, and removes
// the merge key when none is left.
func (e *editor) dissolve(merge *entry) func() {
	fields, _ := merge.parent.content().(map[string]any)
	for _, key := range orderedKeys(merge.merged()) {
		if own, _ := merge.parent.lookup(key); own == nil {
			return func() { e.insert(merge.parent, fieldpath.Step{Key: key}, fields[key]) }
		}
	}
	if unshare := e.anchorWithin(merge.value); unshare != nil {
		return unshare
	}
	return func() { e.remove(merge) }
}

// anchorWithin deals with the anchors in text that is about to go.
func (e *editor) anchorWithin(doomed *node) func() {
	var unshare func()
	doomed.walk(func(n *node) {
		if unshare == nil && len(n.aliases) > 0 && n.aliases[len(n.aliases)-1].start >= doomed.end {
			unshare = func() { e.moveAnchor(n) }
		}
	})
	return unshare
}

// expand turns an alias into a map that merges it, or else into a copy.
func (e *editor) expand(alias *node, mustCopy bool) {
	if alias.target.Kind == yamlv3.MappingNode && len(alias.target.entries) > 0 && !mustCopy {
		e.replace(alias.holder, mergeOf(alias.Value), "")
	} else {
		e.replace(alias.holder, alias.content(), "")
	}
}

// moveAnchor hands a node's anchor to its first alias, with a copy of the
// value. The other aliases stay as they are.
func (e *editor) moveAnchor(n *node) {
	if first := n.aliases[0]; first.holder.key == first {
		e.splice(first.start, first.end, "&"+n.Anchor+" "+flowText(first.content(), nil))
	} else {
		e.replace(first.holder, n.content(), n.Anchor)
	}
	// The anchor comes before its aliases, so that splice has not moved it.
	from := n.start + strings.Index(e.text[n.start:], "&"+n.Anchor)
	to := from + len("&"+n.Anchor)
	rest := e.text[to:lineEnd(e.text, to)]
	switch {
	case rest == "" && startsLine(e.text, from):
		from, to = lineStart(e.text, from), nextLine(e.text, to)
	case n.isBlank() && n.holder.inFlow() && n.Style == 0:
		e.splice(to, to, " null")
		to++
	case strings.HasPrefix(rest, " "):
		to += len(rest) - len(strings.TrimLeft(rest, " "))
	case from > 0 && e.text[from-1] == ' ':
		from--
	}
	e.splice(from, to, "")
}

// hasTwinKeys reports whether merging gives a map both the key 1 and the key
// "1". Which of them reaches the cluster is then left to chance.
func (e *editor) hasTwinKeys() bool {
	if !strings.Contains(e.text, "<<") {
		return false
	}
	root, err := parse(e.text, e.isJSON)
	if err != nil {
		return true
	}
	twins := false
	root.walk(func(n *node) {
		keys := map[string]any{}
		n.visitKeys(func(key *node) {
			name, content := key.holder.name(), key.content()
			seen, ok := keys[name]
			twins, keys[name] = twins || ok && !equal(seen, content), content
		})
	})
	return twins
}

// visitKeys visits a map's own keys and those that it merges.
func (n *node) visitKeys(visit func(*node)) {
	for _, e := range n.resolved().entries {
		switch {
		case e.isMerge() && e.value.resolved().Kind == yamlv3.SequenceNode:
			for _, source := range e.value.resolved().entries {
				source.value.visitKeys(visit)
			}
		case e.isMerge():
			e.value.visitKeys(visit)
		case e.key != nil:
			visit(e.key)
		}
	}
}
