package check

import (
	"context"
	"regexp"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

// schemaFault is how a CRD's schema refuses a value of the wrong type.
var schemaFault = regexp.MustCompile(`^(\S+): Invalid value: .* in body must be of type (\w+)`)

// wrongValues names the chart value behind each of the owner's fields that has
// the wrong type.
func (p *Pod) wrongValues(ctx context.Context) []result.Finding {
	release := p.App.Release
	if release == nil {
		return nil
	}
	var found []result.Finding
	trace := func(field string, problem func(value any) string) {
		path, err := fieldpath.Parse(field)
		value, present := path.Get(p.Owner.Object)
		if err != nil || !present {
			return
		}
		if ref, ok := release.Trace(ctx, p.Owner, path, value); ok {
			found = append(found, ref.Finding(problem(value)))
		}
	}
	for _, f := range p.Result.Findings {
		if f.Stage != result.StageValidation || f.Severity != result.Error {
			continue
		}
		// A type fault is worded "PATH is text where a list is needed".
		for _, text := range []string{f.Hint, f.Message} {
			if problem, ok := strings.CutPrefix(text, f.Path+" "); ok && strings.HasPrefix(problem, "is ") {
				trace(f.Path, func(any) string { return problem })
			}
		}
		for _, cause := range f.Causes {
			if m := schemaFault.FindStringSubmatch(cause); m != nil {
				trace(m[1], func(value any) string {
					return "is " + manifest.Describe(value) + " where " + typeInWords(m[2]) + " is needed"
				})
			}
		}
	}
	return found
}

func typeInWords(schemaType string) string {
	switch schemaType {
	case "array":
		return "a list"
	case "object":
		return "a map"
	case "string":
		return "text"
	case "integer":
		return "a whole number"
	}
	return "a " + schemaType
}
