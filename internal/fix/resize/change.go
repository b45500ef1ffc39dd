package resize

import (
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/fix/tally"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// sizes holds all of a pod's containers, changed or not.
type sizes []container

// container is a container and what to do to its resources.
type container struct {
	name string
	role result.Role
	// own is what its template or injector gives it, and admitted what it has
	// after admission. Both are from before the change.
	own, admitted size.Set
	amounts       map[quantity.Key]amount
	sources       size.Sources
}

// amount is a new value for one key, or its removal.
type amount struct {
	size.Number
	remove bool
	// wanted amounts are the user's, and needed ones a quota's. One that follows
	// is a request that stays for as long as its limit changes, though a server
	// would default it.
	wanted, needed, follows bool
	// bound is the rule whose bound gave the value.
	bound tally.Rule
}

// each returns a copy of the sizes, with every container passed through update.
func (ch sizes) each(update func(*container)) sizes {
	ch = slices.Clone(ch)
	for i := range ch {
		ch[i].amounts = maps.Clone(ch[i].amounts)
		update(&ch[i])
	}
	return ch
}

func (ch sizes) edits() (edits []edit.Edit) {
	for _, c := range ch {
		for _, key := range quantity.Keys(c.amounts) {
			e := size.Edit(c.name, key, c.admitted, c.amounts[key].Number, c.amounts[key].remove)
			e.Wanted = c.amounts[key].wanted
			edits = append(edits, e)
		}
	}
	return edits
}

func (ch sizes) same(other sizes) bool {
	return edit.Fingerprint(ch.edits()) == edit.Fingerprint(other.edits())
}

// given is what the container is to be given, before admission.
func (c *container) given() size.Set {
	given := maps.Clone(c.own)
	for key, a := range c.amounts {
		if given[key] = a.Value; a.remove {
			delete(given, key)
		}
	}
	return given
}
