package helm

import "podtailor.dev/podtailor/internal/source/tree"

// Tree is the repository that holds the chart. It has no root for one that was
// fetched, or that stands in for another.
func (c *Chart) Tree() tree.Tree { return c.tree }
