package profiles

import (
	"errors"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Absent reports whether a snapshot shows that its cluster does not run the webhook.
// A profile that the cluster holds is a sign that it is meant to.
func Absent(set *rules.Set) bool {
	return set.Snapshot && !slices.ContainsFunc(set.Hidden, func(h rules.Hidden) bool { return strings.HasPrefix(h.Resource, "mutatingwebhookconfigurations.") }) &&
		!slices.ContainsFunc(set.OfKind(admissionv1.GroupName, "MutatingWebhookConfiguration"), isOurs) &&
		!slices.ContainsFunc(set.InGroup(v1alpha1.Group), func(o *manifest.Object) bool { return profile.Is(o) && set.Holds(o) })
}

func isOurs(configuration *manifest.Object) bool {
	_, ours := fieldpath.Keys("webhooks").Named(v1alpha1.WebhookName).Get(configuration.Object)
	return ours
}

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
