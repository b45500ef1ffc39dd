package resize

import (
	"fmt"
	"slices"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/fix/size"
	"podtailor.dev/podtailor/internal/quantity"
)

// Consequences says what the edits to one container's resources do besides, by
// comparing it as admitted: a default may move too.
func Consequences(before, after *check.Pod, edits []edit.Edit) []string {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e edit.Edit) bool { return e.Path[0].Key != "resources" })
	if len(edits) == 0 {
		return nil
	}
	name := edits[0].Container
	was, now := size.In(before.Admitted.Object.Object, name), size.In(after.Admitted.Object.Object, name)
	given := size.In(edit.Apply(before.Written(), edits), name)
	var notes []string
	for _, key := range quantity.Keys(now) {
		had, existed := was[key]
		_, isGiven := given[key]
		limitChanges := slices.ContainsFunc(edits, func(e edit.Edit) bool { return slices.Equal(e.Path, quantity.Limit(key.Resource).Path()) })
		switch {
		case had.Cmp(now[key]) > 0:
			notes = append(notes, fmt.Sprintf("this lowers %s from %s to %s", key, size.Spell(had), size.Spell(now[key])))
		case !isGiven && limitChanges && key.List == quantity.Requests && (!existed || !had.Equal(now[key])):
			notes = append(notes, fmt.Sprintf("%s becomes %s, since a missing request follows its limit", key, size.Spell(now[key])))
		}
	}
	return notes
}
