// Package profiles stands in for podtailor's own webhook in the admission
// chain. It applies the profiles among the rules, and pod annotations, with the
// function that the webhook calls.
//
// Unless the rules hold the webhook's configuration, it is assumed to be
// installed as the manual says, and each pod that it changes says so. Only a
// snapshot with neither webhook nor profile shows that annotations do nothing.
package profiles

import (
	"context"
	"math"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/rules"
)

// What the chart installs when the manual is followed.
const (
	usualConfiguration = "podtailor"
	usualNamespace     = "podtailor-system"
)

// New returns the webhook's engine for a cluster. An invalid profile is an
// error that names its file, line and field, unless the cluster holds it.
func New(_ context.Context, set *rules.Set) (admit.Engine, error) {
	m := &mutator{limitRanges: map[string][]*corev1.LimitRange{}}
	var all []*profile.Profile
	for _, o := range set.InGroup(v1alpha1.Group) {
		if !profile.Is(o) {
			continue
		}
		p, err := profile.Read(o)
		if err == nil {
			err = refuseFractions(o)
		}
		if err != nil && set.Holds(o) {
			continue
		} else if err != nil {
			return admit.Engine{}, err
		}
		all = append(all, p.InNamespace(metav1.NamespaceDefault))
	}
	m.all, m.set = all, profile.NewSet(all)
	for _, o := range set.OfKind("", "LimitRange") {
		var limitRange corev1.LimitRange
		if err := o.Decode(&limitRange); err != nil {
			return admit.Engine{}, err
		}
		m.limitRanges[o.GetNamespace()] = append(m.limitRanges[o.GetNamespace()], &limitRange)
	}
	if err := m.findWebhook(set); err != nil {
		return admit.Engine{}, err
	}
	m.absent = Absent(set) && len(all) == 0
	return admit.Engine{Mutators: []admit.Mutator{m}}, nil
}

// refuseFractions refuses a quantity such as a bare 0.5, as the profile's CRD does.
func refuseFractions(o *manifest.Object) (err error) {
	fieldpath.Walk(fieldpath.Keys("spec"), o.Object["spec"], func(at fieldpath.Path, value any) {
		if n, ok := value.(float64); ok && n != math.Trunc(n) && err == nil {
			err = o.Errorf(at, "%s is a fraction, which a cluster takes only as text: write %q", at, quantity.Text(n))
		}
	})
	return err
}

func (m *mutator) findWebhook(set *rules.Set) error {
	for _, o := range set.OfKind(admissionregistrationv1.GroupName, "MutatingWebhookConfiguration") {
		if !isOurs(o) {
			continue
		}
		var configuration admissionregistrationv1.MutatingWebhookConfiguration
		if err := o.Decode(&configuration); err != nil {
			return err
		}
		m.configuration, m.origin = o.GetName(), o.Origin
		for _, webhook := range configuration.Webhooks {
			if webhook.Name == v1alpha1.WebhookName {
				m.webhook = webhook
			}
		}
		return nil
	}
	m.configuration, m.assumed = usualConfiguration, true
	m.webhook.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{usualNamespace}},
	}}
	return nil
}
