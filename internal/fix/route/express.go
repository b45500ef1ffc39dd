package route

import (
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/fix/edit"
	"podtailor.dev/podtailor/internal/yamledit"
)

// inProfile gives the fields of a profile that make a part's edits. Of the
// routes, only this function knows what a field of a pod means.
func (p *Part) inProfile() []yamledit.Edit {
	rule := fieldpath.Keys("spec", "containers").Named(p.Container)
	var fields []yamledit.Edit
	var removed []string
	for _, e := range p.Edits {
		switch {
		case e.Container == "":
			fields = append(fields, yamledit.Edit{Path: e.Path, Value: e.New()})
		case e.Remove:
			removed = append(removed, e.Name())
		case p.keeps(e):
		case e.Old == nil: // a default lets a later setting of the user's win
			fields = append(fields, yamledit.Edit{Path: rule.Key("default").Join(e.Path[1:]), Value: e.Value, Comment: e.Comment})
		default:
			fields = append(fields, yamledit.Edit{Path: rule.Key("override").Join(e.Path[1:]), Value: e.Value, Comment: e.Comment})
		}
	}
	if len(removed) > 0 {
		fields = append(fields, yamledit.Edit{Path: rule.Key("remove"), Value: removed})
	}
	return fields
}

// keeps reports whether an edit only spells out the request that a removed limit
// implied, which a profile keeps by itself.
func (p *Part) keeps(e edit.Edit) bool {
	return !e.Wanted && e.Old == e.Value && slices.ContainsFunc(p.Edits, func(limit edit.Edit) bool {
		return limit.Remove && limit.Path[2] == e.Path[2]
	})
}
