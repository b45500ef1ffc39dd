package yamledit

import "podtailor.dev/podtailor/internal/fieldpath"

// obstacle is text on a step's way that stands for more than one place.
type obstacle struct {
	step step
	remedy
}

// remedy brings a step closer to a place of its own.
type remedy struct {
	how  unsharing
	node *node
	// key is the one to override.
	key string
}

type unsharing int

const (
	// An alias becomes the step's value, a map that merges it, or a copy.
	overwriteAlias unsharing = iota
	mergeAlias
	copyAlias
	// A node hands its anchor on.
	moveAnchor
	// A map spells out one key that it merges, or all of them.
	overrideKey
	dissolveMerge
	// An entry goes, and an earlier one with the same key comes to light.
	dropRepeat
)

// obstacleTo finds the first obstacle on a step's way.
func obstacleTo(s step, root *node) (obstacle, bool) {
	by := func(how unsharing, n *node) (obstacle, bool) { return obstacle{s, remedy{how: how, node: n}}, true }
	n := root
	for i, next := range s.path {
		last := i == len(s.path)-1
		removes := last && s.action == remove
		switch {
		case n.target != nil && removes:
			return by(copyAlias, n)
		case n.target != nil:
			return by(mergeAlias, n)
		case len(n.aliases) > 0:
			return by(moveAnchor, n)
		case last && s.action == insert:
			return obstacle{}, false
		}
		switch at := n.lookup(next.Key); {
		case next.Kind != fieldpath.ByKey || at.merge == nil:
		// To kubectl and Helm, a merge key overrides the entries above it.
		case removes || at.own != nil && at.own.start < at.merge.start:
			return by(dissolveMerge, at.merge.value)
		case at.own == nil:
			return obstacle{s, remedy{overrideKey, n, next.Key}}, true
		}
		if n = n.child(next); n == nil {
			return obstacle{}, false
		}
	}
	removesKey := s.action == remove && n.holder.key != nil
	switch anchored := n.anchorWithin(); {
	case removesKey && n.holder.key.anchorWithin() != nil:
		return by(moveAnchor, n.holder.key.anchorWithin())
	case anchored != nil:
		return by(moveAnchor, anchored)
	case removesKey && n.holder.parent.lookup(n.holder.name()).repeated:
		return by(dropRepeat, n)
	case n.target != nil && s.action == replace:
		return by(overwriteAlias, n)
	}
	return obstacle{}, false
}

// anchorWithin finds a node within n that an alias after n needs, or nil.
func (n *node) anchorWithin() (found *node) {
	n.walk(func(inner *node) {
		if found == nil && len(inner.aliases) > 0 && inner.aliases[len(inner.aliases)-1].start >= n.end {
			found = inner
		}
	})
	return found
}

// anchorsOn lists the anchored nodes whose text a path leads through.
func (n *node) anchorsOn(path fieldpath.Path) []*node {
	var anchored []*node
	for i := 0; n != nil; i++ {
		n.visitSources(func(source *node) {
			if len(source.aliases) > 0 {
				anchored = append(anchored, source)
			}
		})
		if i == len(path) {
			break
		}
		n = n.resolved().child(path[i])
	}
	return anchored
}
