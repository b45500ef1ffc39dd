package diff

import (
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/workspace"
)

// comparer collects the differences between two meanings.
type comparer struct {
	at     fieldpath.Path
	fields []Field
}

func (c *comparer) add(change ChangeType, before, after any) {
	c.fields = append(c.fields, Field{change, c.at.String(), before, after})
}

// child compares what a step leads to on each side, if anything.
func (c *comparer) child(step fieldpath.Step, a any, was bool, b any, is bool) {
	c.at = append(c.at, step)
	switch {
	case !was:
		c.add(Added, nil, b)
	case !is:
		c.add(Removed, a, nil)
	default:
		c.values(a, b)
	}
	c.at = c.at[:len(c.at)-1]
}

func (c *comparer) values(a, b any) {
	oldMap, wasMap := a.(map[string]any)
	newMap, isMap := b.(map[string]any)
	oldList, wasList := elements(a)
	newList, isList := elements(b)
	oldKeyed, wasKeyed := a.(keyed)
	newKeyed, isKeyed := b.(keyed)
	_, isSet := b.(set)
	switch {
	case wasMap && isMap:
		c.maps(oldMap, newMap)
	case wasKeyed && isKeyed:
		c.keyed(oldKeyed, newKeyed)
	case wasList && isSet:
		c.sets(oldList, newList)
	case wasList && isList:
		c.lists(oldList, newList)
	case wasMap || isMap || wasList || isList || !sameScalar(a, b):
		c.add(Changed, a, b)
	}
}

func sameScalar(a, b any) bool {
	old, wasAmount := a.(amount)
	fresh, isAmount := b.(amount)
	switch {
	case wasAmount && isAmount:
		return old.quantity.Cmp(fresh.quantity) == 0
	case wasAmount:
		return old.written == b
	case isAmount:
		return a == fresh.written
	}
	return a == b
}

func (c *comparer) maps(a, b map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		old, was := a[key]
		fresh, is := b[key]
		c.child(fieldpath.Step{Key: key}, old, was, fresh, is)
	}
}

func (c *comparer) keyed(a, b keyed) {
	left := make(map[string]any, len(a.keys))
	for i, key := range a.keys {
		left[key] = a.items[i]
	}
	var oldOrder, newOrder []string
	for i, key := range b.keys {
		old, was := left[key]
		c.child(fieldpath.Step{Kind: fieldpath.ByName, Key: key}, old, was, b.items[i], true)
		if was {
			newOrder = append(newOrder, key)
			delete(left, key)
		}
	}
	for _, key := range a.keys {
		if old, gone := left[key]; gone {
			c.child(fieldpath.Step{Kind: fieldpath.ByName, Key: key}, old, true, nil, false)
		} else {
			oldOrder = append(oldOrder, key)
		}
	}
	if (a.ordered || b.ordered) && !slices.Equal(oldOrder, newOrder) {
		c.add(Reordered, a.keys, b.keys)
	}
}

func position(i int) fieldpath.Step { return fieldpath.Step{Kind: fieldpath.ByIndex, Index: i} }

func (c *comparer) sets(a, b []any) {
	old, fresh := fingerprints(a), fingerprints(b)
	surplus := map[string]int{}
	for _, mark := range old {
		surplus[mark]++
	}
	for _, mark := range fresh {
		surplus[mark]--
	}
	for i, mark := range old {
		if surplus[mark] > 0 {
			surplus[mark]--
			c.child(position(i), a[i], true, nil, false)
		}
	}
	for i, mark := range fresh {
		if surplus[mark] < 0 {
			surplus[mark]++
			c.child(position(i), nil, false, b[i], true)
		}
	}
}

// lists aligns equal elements, so that one insertion is one difference. A
// position is on the second side, unless the element was removed.
func (c *comparer) lists(a, b []any) {
	if len(a) == 1 && len(b) == 1 {
		c.child(position(0), a[0], true, b[0], true)
		return
	}
	for _, change := range workspace.ChangedLines(fingerprints(a), fingerprints(b)) {
		i, j := change.Start, change.ReplStart
		for ; i < change.End && j < change.ReplEnd; i, j = i+1, j+1 {
			c.child(position(j), a[i], true, b[j], true)
		}
		for ; i < change.End; i++ {
			c.child(position(i), a[i], true, nil, false)
		}
		for ; j < change.ReplEnd; j++ {
			c.child(position(j), nil, false, b[j], true)
		}
	}
}
