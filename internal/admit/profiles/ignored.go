package profiles

import (
	"errors"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Ignored warns of the invalid profiles that a cluster has stored. The webhook
// passes over them, and so does New.
func Ignored(set *rules.Set) (findings []result.Finding) {
	for _, o := range set.InGroup(v1alpha1.Group) {
		if !profile.Is(o) || !set.Holds(o) {
			continue
		}
		if _, err := profile.Read(o); err != nil {
			if fault, ok := errors.AsType[*profile.FieldError](err); ok {
				err = fault
			}
			findings = append(findings, result.Finding{
				Stage: result.StageProfile, Severity: result.Warning, Rule: o.GetName(), Object: o.Ref(), Origin: o.Origin,
				Message: "podtailor's webhook ignores this profile: " + err.Error(),
			})
		}
	}
	return findings
}
