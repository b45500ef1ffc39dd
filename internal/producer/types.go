package producer

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// typed returns the owner's content without its fields of the wrong type, and
// a finding for each. Unknown fields stay, and go on into the pod.
func (p *producer) typed(owner *manifest.Object) (map[string]any, []result.Finding) {
	var findings []result.Finding
	report := func(at fieldpath.Path, v result.Violation, hint string) {
		v.Field, v.Path = at.String(), at.String()
		findings = append(findings, result.Finding{
			Stage: result.StageValidation, Severity: result.Error, Message: at.String() + " " + v.Detail, Violations: []result.Violation{v},
			Object: owner.Ref(), Path: at.String(), Origin: owner.Locate(at), Hint: hint,
		})
	}
	content := owner.Object
	for _, t := range slices.Concat(everyOwner, p.Types) {
		if t.Kind != "" && t.Kind != owner.GetKind() {
			continue
		}
		pattern, _ := fieldpath.Parse(t.Path) // validated
		var drop []fieldpath.Path
		for _, at := range expand(pattern, content) {
			value, _ := at.Get(content)
			like := reflect.Zero(reflect.MapOf(reflect.TypeFor[string](), format.KnownTypes[t.Type])).Interface()
			sound, faults := manifest.Conform(map[string]any{"": value}, like)
			for _, fault := range faults {
				if !fault.Unknown {
					report(at.Join(fault.Path[1:]), fault.Violation(), "")
					drop = append(drop, at.Join(fault.Path[1:]))
				}
			}
			if t.Type == "Map" || t.Type == "List" {
				continue
			}
			fieldpath.Walk(at, sound[""], func(at fieldpath.Path, value any) {
				// Where no schema prunes a null amount, the operator reads it as zero.
				if t.Schemaless && value == nil && len(at) > 1 && slices.Contains(format.ResourceLists, at[len(at)-2].Key) && len(faults) == 0 {
					content = at.Set(content, "0")
				}
				// In these types only a quantity can hold a fraction.
				if n, ok := value.(float64); ok && n != math.Trunc(n) && !t.Schemaless {
					q, _ := quantity.Parse(n) // it conforms
					report(at, result.Violation{Reason: result.Invalid, Detail: fmt.Sprintf("is the number %v, and the CRD takes only text or a whole number", n)}, "write "+q.String())
				}
			})
		}
		for _, at := range slices.Backward(drop) {
			content = at.Delete(content)
		}
	}
	return content, findings
}

var everyOwner = []format.FieldType{
	{Path: "spec", Type: "Map"}, {Path: "metadata.labels", Type: "Labels"}, {Path: "metadata.annotations", Type: "Labels"},
}

var anyElement = fieldpath.Step{Kind: fieldpath.ByName, Key: "*"}

// expand lists the paths in content that a pattern matches, with [*] for every
// element of a list.
func expand(pattern fieldpath.Path, content map[string]any) []fieldpath.Path {
	star := slices.Index(pattern, anyElement)
	if star < 0 {
		if _, ok := pattern.Get(content); ok {
			return []fieldpath.Path{pattern}
		}
		return nil
	}
	value, _ := pattern[:star].Get(content)
	list, _ := value.([]any)
	var out []fieldpath.Path
	for i := range list {
		out = append(out, expand(pattern[:star].Index(i).Join(pattern[star+1:]), content)...)
	}
	return out
}

// below reports whether a path lies at or under a pattern.
func below(at, pattern fieldpath.Path) bool {
	return len(at) >= len(pattern) && slices.EqualFunc(at[:len(pattern)], pattern, func(step, want fieldpath.Step) bool {
		return step == want || (want == anyElement && step.Kind != fieldpath.ByKey)
	})
}
