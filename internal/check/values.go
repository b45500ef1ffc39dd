package check

import (
	"context"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/result"
)

// wrongValues names the chart value behind each of the owner's fields that has
// the wrong type.
func (p *Pod) wrongValues(ctx context.Context) []result.Finding {
	release := p.App.Release
	if release == nil {
		return nil
	}
	var found []result.Finding
	for _, f := range p.Result.Findings {
		for _, v := range f.Violations {
			// A value that the decoder cannot read, such as a malformed quantity, has no causes.
			unreadable := v.Reason == result.WrongType || v.Reason == result.Invalid && len(f.Causes) == 0
			path, err := fieldpath.Parse(v.Path)
			value, present := path.Get(p.Owner.Object)
			if f.Stage != result.StageValidation || f.Severity != result.Error || !unreadable || v.Path == "" || err != nil || !present {
				continue
			}
			if v.Reason == result.WrongType {
				v = result.Mistyped(result.TypeOf(value), result.Type(v.Bound))
			}
			if ref, ok := release.Trace(ctx, p.Owner, path, value); ok {
				found = append(found, ref.Finding(v))
			}
		}
	}
	return found
}
