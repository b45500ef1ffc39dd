package discover

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/tree"
)

// MaxNesting bounds apps that declare apps.
const MaxNesting = 20

// node is a unit, or a declaration that was reached from one.
type node struct {
	unit *unit
	// parent and declaration are nil for the unit itself.
	parent *node
	*declaration
	turn, notBefore source.Turn

	// rendering is nil until the node has had its turn.
	*rendering
	children []*node
	// replaced says that a later form of the same object counts in its place, and
	// void that what it read does not count as used.
	replaced, void bool
}

// declaration is an object that declares apps.
type declaration struct {
	declared *source.Declared
	source   source.Source
	outline  source.Outline
	// holder is the index of the app that holds it, among those of its rendering.
	holder int
	// key is the same for equal declarations in one cluster.
	key [sha256.Size]byte
	// fingerprint is that of declared, as its app was rendered.
	fingerprint func() string
}

// identity is the same for all forms of one object.
type identity struct {
	cluster string
	ref     result.Ref
}

func (d *declaration) identity() identity {
	return identity{d.declared.Cluster, d.declared.Ref().Unversioned()}
}

func (n *node) String() string {
	if n.declaration == nil {
		return n.unit.outline.Path
	}
	return n.declared.Ref().String()
}

func (n *node) isReplaced() bool { return n != nil && (n.replaced || n.parent.isReplaced()) }

// each visits the node and all below it that are rendered and still count.
func (n *node) each(visit func(*node)) {
	if n.replaced || n.rendering == nil {
		return
	}
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

func (n *node) any(holds func(*node) bool) (found bool) {
	n.each(func(below *node) { found = found || holds(below) })
	return found
}

// holdsItsUnit reports whether a declaration deploys the file that it was reached
// from, as that of a bootstrapped cluster does.
func (n *node) holdsItsUnit() bool { return n.parent != nil && slices.Contains(n.reads, n.unit.real) }

// adopt takes in what a node rendered, and queues what it declares.
func (s *survey) adopt(n *node) {
	u := n.unit
	if n.parent == nil {
		u.root = n
	}
	if n.pool != nil && (n.parent != nil || !u.outline.Volatile) {
		s.renderings[n.id()] = n.rendering
	}
	for _, path := range n.reads {
		s.reads[path] = append(s.reads[path], n)
	}
	for _, path := range n.omits {
		s.omits[path] = append(s.omits[path], n)
	}
	for _, app := range n.apps {
		if n.parent != nil || !u.is(source.KindManifests) {
			s.pool.Deploy(app)
		}
	}
	if n.holdsItsUnit() {
		n.replaceFirstForms()
	}
	for _, d := range n.declarations {
		if (u.visited[d.key] != nil && !n.isCycle(d)) || (n.parent != nil && d.identity() == n.identity()) {
			continue
		}
		child := &node{unit: u, parent: n, declaration: d, turn: d.outline.Turn}
		u.visited[d.key], n.children = child, append(n.children, child)
		if err := child.checkNesting(); err != nil {
			child.rendering = child.failed(err)
		} else {
			s.pending = append(s.pending, child)
		}
	}
	// One that may deploy the others goes before them, since it may change them.
	if n.parent == nil && slices.ContainsFunc(n.children, s.namesItsUnit) {
		for _, child := range n.children {
			if !s.namesItsUnit(child) {
				child.notBefore = source.TurnRoots
			}
		}
	}
}

func (s *survey) namesItsUnit(n *node) bool {
	return slices.ContainsFunc(n.outline.Names, func(path string) bool { return tree.Within(s.real(path), n.unit.real) })
}

// replaceFirstForms drops the declarations that the unit makes by itself where this
// node makes them too. A cluster holds only the node's, with its patches and
// variables.
func (n *node) replaceFirstForms() {
	again := map[identity]bool{}
	for _, d := range n.declarations {
		again[d.identity()] = true
	}
	top := n
	for top.parent.parent != nil {
		top = top.parent
	}
	for _, first := range top.parent.children {
		first.replaced = first.replaced || (first != top && again[first.identity()])
	}
	for key, visited := range n.unit.visited {
		if visited.isReplaced() {
			delete(n.unit.visited, key)
		}
	}
}

func (n *node) isCycle(d *declaration) bool {
	return n.parent != nil && (n.key == d.key || n.parent.isCycle(d))
}

// checkNesting refuses a declaration that would never end.
func (n *node) checkNesting() error {
	chain := []string{n.declared.GetName()}
	for above := n.parent; above.parent != nil; above = above.parent {
		if chain = append(chain, above.declared.GetName()); above.key == n.key {
			slices.Reverse(chain)
			return fmt.Errorf("it is part of a cycle of apps: %s", strings.Join(chain, " deploys "))
		}
	}
	if len(chain) > MaxNesting {
		return fmt.Errorf("apps are nested deeper than the limit of %d", MaxNesting)
	}
	return nil
}
