package profiles

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

type mutator struct {
	all         []*profile.Profile
	set         *profile.Set
	limitRanges map[string][]*corev1.LimitRange

	configuration string
	origin        result.Origin
	webhook       admissionregistrationv1.MutatingWebhook
	// assumed says that the rules do not hold the webhook, and absent that the
	// cluster is known not to run it.
	assumed, absent bool
}

func (m *mutator) Hook() admit.Hook {
	return admit.Hook{Phase: admit.Webhook, Configuration: m.configuration, Reinvoke: true}
}

func (m *mutator) Mutate(_ context.Context, req *admit.Request) admit.Mutation {
	var out admit.Mutation
	pod := req.Object.Object
	if req.Pod == nil || (len(m.all) == 0 && !profile.Annotated(pod)) {
		return out
	}
	ns := profile.Namespace{Name: req.Namespace.Name, Labels: req.Namespace.Labels, Known: req.Namespace.Known}
	selected, undecided := m.set.Select(pod, profile.OwnerKinds(pod), ns)
	opts := profile.Options{LimitRanges: m.limitRanges[ns.Name]}
	applied := profile.Apply(pod, selected, opts)

	called := m.called(req)
	if m.absent || called == request.No {
		return admit.Mutation{Outcome: m.notCalled(applied), Skipped: true}
	}
	record := fieldpath.Keys("metadata", "annotations", v1alpha1.ChangesAnnotation)
	for _, p := range undecided {
		if with := profile.Apply(pod, append(slices.Clip(selected), p), opts); !reflect.DeepEqual(record.Delete(with.Pod), record.Delete(applied.Pod)) {
			out.Findings = append(out.Findings, m.finding(result.Undecided, p.Ref.String(), p.Ref.String()+" "+req.Namespace.NotGiven()))
		}
	}
	for _, warning := range applied.Warnings {
		out.Findings = append(out.Findings, m.finding(result.Warning, warning.By, warning.Message))
	}
	switch {
	case len(applied.Changes) == 0:
		return out
	case called == request.Maybe:
		out.Findings = append(out.Findings, result.Finding{
			Stage: result.StageProfile, Severity: result.Undecided, Rule: m.configuration, Origin: m.origin,
			Message: "whether podtailor's webhook is called " + req.Namespace.NotGiven(),
		})
	case m.assumed:
		out.Assumptions = append(out.Assumptions, "podtailor's webhook, which applies profiles and resources.podtailor.dev annotations, is assumed to be installed")
	}
	out.Object, out.By, out.Rule.Stage = applied.Pod, authors(applied.Changes), result.StageProfile
	return out
}

func (m *mutator) called(req *admit.Request) request.Match {
	if profile.Exempt(req.Object.Object, req.Namespace.Name) {
		return request.No
	}
	if m.webhook.ObjectSelector != nil {
		selector, err := metav1.LabelSelectorAsSelector(m.webhook.ObjectSelector)
		if err != nil || !selector.Matches(labels.Set(req.Pod.Labels)) {
			return request.No
		}
	}
	return req.Namespace.Matches(m.webhook.NamespaceSelector)
}

// notCalled warns of what was written for this very pod or namespace in vain. A
// ClusterPodProfile is expected to pass over excluded namespaces.
func (m *mutator) notCalled(applied profile.Outcome) admit.Outcome {
	why := "podtailor's webhook is not called for this pod"
	if m.absent {
		why = "the cluster does not run podtailor's webhook"
	}
	var out admit.Outcome
	warned := map[string]bool{}
	for _, change := range applied.Changes {
		if p := m.named(change.By); !warned[change.By] && (p == nil || p.Ref.Namespace != "") {
			warned[change.By] = true
			out.Findings = append(out.Findings, m.finding(result.Warning, change.By, fmt.Sprintf("%s has no effect: %s", change.By, why)))
		}
	}
	return out
}

// named returns the profile behind a change, or nil for an annotation.
func (m *mutator) named(by string) *profile.Profile {
	if i := slices.IndexFunc(m.all, func(p *profile.Profile) bool { return p.Ref.String() == by }); i >= 0 {
		return m.all[i]
	}
	return nil
}

func (m *mutator) finding(severity result.Severity, by, message string) result.Finding {
	f := result.Finding{Stage: result.StageProfile, Severity: severity, Message: message}
	if p := m.named(by); p != nil {
		f.Rule, f.Origin = p.Ref.Name, p.Origin
	}
	return f
}

func authors(changes []profile.FieldChange) string {
	var names []string
	for _, change := range changes {
		names = append(names, change.By)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
