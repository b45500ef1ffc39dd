package yamledit

import (
	yamlv3 "go.yaml.in/yaml/v3"

	"podtailor.dev/podtailor/internal/fieldpath"
)

// keyPlaces says where a map has one key from.
type keyPlaces struct {
	// own is the last entry that spells it out, and merge the last merge key that
	// brings it in. Either may be nil.
	own, merge *entry
	repeated   bool
}

// keyIndex is a map's entries by what they give it.
type keyIndex struct {
	places map[string]keyPlaces
	merges []*entry
}

func (n *node) keys() *keyIndex {
	if n.index != nil {
		return n.index
	}
	n.index = &keyIndex{places: map[string]keyPlaces{}}
	places := n.index.places
	for _, e := range n.entries {
		if e.isMerge() {
			n.index.merges = append(n.index.merges, e)
			for key := range e.merged() {
				places[key] = keyPlaces{places[key].own, e, places[key].repeated}
			}
		} else if e.key != nil {
			key := e.name()
			places[key] = keyPlaces{e, places[key].merge, places[key].own != nil}
		}
	}
	return n.index
}

func (n *node) lookup(key string) keyPlaces { return n.keys().places[key] }

// field is the value that a map spells out under a key. n may be nil.
func (n *node) field(key string) *node {
	if n == nil {
		return nil
	}
	if own := n.resolved().lookup(key).own; own != nil {
		return own.value.resolved()
	}
	return nil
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
	switch at := n.lookup(s.Key); {
	case at.own != nil:
		return at.own.value
	case at.merge != nil && at.merge.value.target != nil:
		return at.merge.value.target.child(s)
	}
	return nil
}

// visitSources visits what n stands for, and the maps that this merges.
func (n *node) visitSources(visit func(*node)) {
	n = n.resolved()
	visit(n)
	for _, merge := range n.keys().merges {
		if merge.value.resolved().Kind != yamlv3.SequenceNode {
			merge.value.visitSources(visit)
			continue
		}
		for _, source := range merge.value.resolved().entries {
			source.value.visitSources(visit)
		}
	}
}
