package yamledit

import (
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// changeForAll takes steps at their anchors, where everything that this changes
// was to change in the same way. It reports whether there were any.
func (p *pass) changeForAll(shared []obstacle, want any) (document, bool) {
	planned := map[string]bool{}
	var chosen []step
	for _, o := range shared {
		if planned[o.step.identity()] = true; o.how != overwriteAlias {
			chosen = append(chosen, o.step)
		}
	}
	// The first try shows which anchors reach too far.
	for try := 0; try < 2 && len(chosen) > 0; try++ {
		trial := newPass(p.document, p.style, p.root)
		for _, s := range chosen {
			trial.take(s)
		}
		d, err := trial.finish()
		if err != nil {
			break
		}
		have, err := d.decode()
		if err != nil {
			break
		}
		left := plan(nil, nil, have, want)
		harms := slices.DeleteFunc(slices.Clone(left), func(s step) bool { return planned[s.identity()] })
		if len(harms) == 0 {
			return d, len(left) < len(shared)
		}
		tooFar := map[*node]bool{}
		for _, s := range harms {
			for _, n := range p.root.anchorsOn(s.path) {
				tooFar[n] = true
			}
		}
		chosen = slices.DeleteFunc(chosen, func(s step) bool {
			return slices.ContainsFunc(p.root.anchorsOn(s.path), func(n *node) bool { return tooFar[n] })
		})
	}
	return p.document, false
}

// unshare applies remedies. Anchors move last, so that each goes to an alias
// that is to stay as it is.
func (p *pass) unshare(shared []obstacle) {
	moving, done := map[*node]bool{}, map[remedy]bool{}
	for _, o := range shared {
		moving[o.node] = moving[o.node] || o.how == moveAnchor
	}
	if others := slices.DeleteFunc(slices.Clone(shared), func(o obstacle) bool { return o.how == moveAnchor }); len(others) > 0 {
		shared = others
	}
	for _, o := range shared {
		if done[o.remedy] {
			continue
		}
		done[o.remedy] = true
		switch n := o.node; o.how {
		case overwriteAlias:
			p.take(o.step)
		case mergeAlias, copyAlias:
			p.whole(func() { p.expand(n, o.how == copyAlias || moving[n.target]) })
		case moveAnchor:
			p.whole(func() { p.moveAnchor(n) })
		case overrideKey:
			p.insert(n, fieldpath.Step{Key: o.key}, n.lookup(o.key).merge.merged()[o.key])
		case dissolveMerge:
			p.dissolve(n.holder)
		case dropRepeat:
			p.removals = append(p.removals, n.holder)
		}
	}
}

// dissolve spells out the keys that a merge key brings in, or removes the merge
// key when none is left.
func (p *pass) dissolve(merge *entry) {
	fields, _ := merge.parent.content().(map[string]any)
	spelled := true
	for key := range merge.merged() {
		if merge.parent.lookup(key).own == nil {
			p.insert(merge.parent, fieldpath.Step{Key: key}, fields[key])
			spelled = false
		}
	}
	switch anchored := merge.value.anchorWithin(); {
	case !spelled:
	case anchored != nil:
		p.whole(func() { p.moveAnchor(anchored) })
	default:
		p.removals = append(p.removals, merge)
	}
}

// expand turns an alias into a map that merges it, or else into a copy.
func (p *pass) expand(alias *node, mustCopy bool) {
	if alias.target.Kind == yamlv3.MappingNode && len(alias.target.entries) > 0 && !mustCopy {
		p.replace(alias.holder, mergeOf(alias.Value), "")
	} else {
		p.replace(alias.holder, alias.content(), "")
	}
}

// moveAnchor hands a node's anchor to its first alias, with a copy of the
// value. The other aliases stay as they are.
func (p *pass) moveAnchor(n *node) {
	if first := n.aliases[0]; first.holder.key == first {
		p.splice(first.start, first.end, "&"+n.Anchor+" "+flowText(first.content(), nil))
	} else {
		p.replace(first.holder, n.content(), n.Anchor)
	}
	from := n.start + strings.Index(p.text[n.start:], "&"+n.Anchor)
	to := from + len("&"+n.Anchor)
	rest, instead := p.text[to:], ""
	switch {
	case (rest[0] == '\r' || rest[0] == '\n') && startsLine(p.text, from):
		from, to = lineStart(p.text, from), nextLine(p.text, to)
	case n.isBlank() && n.holder.inFlow() && n.Style == 0:
		instead = "null"
	case rest[0] == ' ':
		to += len(rest) - len(strings.TrimLeft(rest, " "))
	case from > 0 && p.text[from-1] == ' ':
		from--
	}
	p.splice(from, to, instead)
}

// hasTwinKeys reports whether merging gives a map both the key 1 and the key
// "1". Which of them reaches the cluster is then left to chance.
func (d document) hasTwinKeys() bool {
	if !strings.Contains(d.text, "<<") {
		return false
	}
	root, err := parse(d.text, d.isJSON)
	if err != nil {
		return true
	}
	twins := false
	root.walk(func(n *node) {
		keys := map[string]any{}
		n.visitSources(func(source *node) {
			for _, e := range source.entries {
				if e.key != nil && !e.isMerge() {
					name, content := e.name(), e.key.content()
					seen, ok := keys[name]
					twins, keys[name] = twins || ok && !equal(seen, content), content
				}
			}
		})
	})
	return twins
}
