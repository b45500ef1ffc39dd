package scheduler

import (
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/memo"
)

// index finds nodes without going through all of them for every pod. Few pods
// differ in their placement.
type index struct {
	nodes    []*node
	welcomes memo.Map[string, []*node]
	byLabel  memo.Map[string, [][]*node]
}

// eligibleNodes lists the nodes that a pod selects, and whose taints it tolerates.
func (x *index) eligibleNodes(c *candidate) []*node {
	var tolerations []string
	for _, t := range c.Spec.Tolerations {
		tolerations = append(tolerations, t.Key, string(t.Operator), t.Value, string(t.Effect))
	}
	key := fmt.Sprintf("%q %q %t %q", c.selector, c.terms, c.affinity == "", tolerations)
	nodes, _ := x.welcomes.Get(key, func() (nodes []*node, never error) {
		for _, n := range x.nodes {
			if n.selectedBy(c) && len(c.untolerated(n.Spec.Taints)) == 0 {
				nodes = append(nodes, n)
			}
		}
		return nodes, nil
	})
	return nodes
}

// byValue groups the nodes that have a label, in the order of its values.
func (x *index) byValue(key string) [][]*node {
	groups, _ := x.byLabel.Get(key, func() (groups [][]*node, never error) {
		of := map[string][]*node{}
		for _, n := range x.nodes {
			if value, ok := n.Labels[key]; ok {
				of[value] = append(of[value], n)
			}
		}
		for _, value := range slices.Sorted(maps.Keys(of)) {
			groups = append(groups, of[value])
		}
		return groups, nil
	})
	return groups
}
