package gatekeeper

import (
	"cmp"
	"context"
	"errors"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	predicates "k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/apiserver/pkg/cel/environment"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/unknown"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/rules"
)

// webhook is the part of a webhook's configuration that decides what it sees.
type webhook struct {
	// given says that the rules hold it, and off that the cluster is known to lack it.
	given, off          bool
	hook                admit.Hook
	namespaces, objects *metav1.LabelSelector
	// rules are empty, and conditions nil, where they leave nothing out.
	rules      []admissionregistrationv1.RuleWithOperations
	conditions matchconditions.Matcher
}

// readWebhook finds a webhook by its name, or gives that of a default install.
func readWebhook(set *rules.Set, kind, name string) (webhook, error) {
	for _, o := range set.OfKind(admissionregistrationv1.GroupName, kind) {
		// Charts leave placeholders in their own webhooks, so only this one is decoded.
		at := fieldpath.Keys("webhooks").Named(name)
		own, found := at.Get(o.Object)
		if !found {
			continue
		}
		// A validating webhook's fields are a subset of a mutating one's.
		var configuration admissionregistrationv1.MutatingWebhookConfiguration
		if err := o.With(fieldpath.Keys("webhooks"), []any{own}).Decode(&configuration); err != nil {
			return webhook{}, err
		}
		w := configuration.Webhooks[0]
		conditions, err := compileConditions(w)
		if err != nil {
			return webhook{}, o.Errorf(at.Key("matchConditions"), "%w", err)
		}
		reinvoke := w.ReinvocationPolicy != nil && *w.ReinvocationPolicy == admissionregistrationv1.IfNeededReinvocationPolicy
		return webhook{
			given: true, hook: admit.Hook{Phase: admit.Webhook, Configuration: o.GetName(), Reinvoke: reinvoke},
			namespaces: w.NamespaceSelector, objects: w.ObjectSelector, rules: w.Rules, conditions: conditions,
		}, nil
	}
	return webhook{
		hook: admit.Hook{Phase: admit.Webhook, Configuration: "gatekeeper-mutating-webhook-configuration"},
		namespaces: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: "admission.gatekeeper.sh/ignore", Operator: metav1.LabelSelectorOpDoesNotExist},
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{"gatekeeper-system"}},
		}},
	}, nil
}

func compileConditions(w admissionregistrationv1.MutatingWebhook) (matchconditions.Matcher, error) {
	if len(w.MatchConditions) == 0 {
		return nil, nil
	}
	compiler, err := unknown.Compiler()
	if err != nil {
		return nil, err
	}
	compiled := compiler.CompileCondition(unknown.MatchConditions(w.MatchConditions), cel.OptionalVariableDeclarations{HasAuthorizer: true}, environment.StoredExpressions)
	return matchconditions.NewMatcher(compiled, w.FailurePolicy, "webhook", "", w.Name), errors.Join(compiled.CompilationErrors()...)
}

// reach takes a namespace that is not known not to have opted out.
func (w webhook) reach(ctx context.Context, req *admit.Request) unknown.Reach {
	attributes := req.Attributes(req.Object)
	covers := func(rule admissionregistrationv1.RuleWithOperations) bool {
		return (&predicates.Matcher{Rule: rule, Attr: attributes}).Matches()
	}
	r := unknown.Reach{Possible: selects(w.objects, req.Object.GetLabels()) && (len(w.rules) == 0 || slices.ContainsFunc(w.rules, covers))}
	if !selects(w.namespaces, req.Namespace.Labels) {
		r = r.Within(req.Namespace, w.namespaces)
	}
	if !r.Possible || w.conditions == nil {
		return r
	}
	doubts := unknown.About(req, r)
	versioned := &admission.VersionedAttributes{Attributes: attributes, VersionedKind: attributes.GetKind(), VersionedObject: req.Object}
	matched := w.conditions.Match(doubts.Into(ctx), versioned, nil, nil)
	if matched.Error != nil {
		return unknown.Reach{Possible: true, Doubt: "has a webhook match condition that could not be evaluated"}
	}
	return unknown.Reach{Possible: matched.Matches, Doubt: cmp.Or(r.Doubt, doubts.Match)}
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err != nil || parsed.Matches(set)
}
