// Package unevaluated speaks for the parts of a cluster that podtailor knows to exist
// but cannot run: rules that a snapshot was not allowed to read, and webhooks
// and policies that it has no engine or producer for.
package unevaluated

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	predicates "k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

// Validator is an admit.Validator.
type Validator struct {
	hidden   []rules.Hidden
	webhooks []webhook
	foreign  []foreignRule
	set      *rules.Set
	sccs     []*scc
	// autopilot is nil for any other cluster.
	autopilot *manifest.Object
	// quotas holds, by namespace, a ResourceQuota that bounds CPU or memory.
	quotas map[string]string
}

// webhook has the fields that mutating and validating webhooks share.
type webhook struct {
	Rules             []admissionv1.RuleWithOperations `json:"rules"`
	NamespaceSelector *metav1.LabelSelector            `json:"namespaceSelector"`
	ObjectSelector    *metav1.LabelSelector            `json:"objectSelector"`
	configuration     *manifest.Object
	// assumption is what to say of a pod that it matches.
	assumption string
	// harmless marks one that is known to add no container, and mayAdd any other that mutates.
	harmless, mayAdd bool
}

// New finds what cannot be evaluated in set. given is the part of it that the user gave as
// rules, and so expects to be applied.
func New(set, given *rules.Set, catalogue *producer.Catalogue) (*Validator, error) {
	sccs, err := readSCCs(given)
	if err != nil {
		return nil, err
	}
	v := &Validator{set: set, sccs: sccs, autopilot: findAutopilot(given), hidden: set.Hidden, foreign: foreignRules(given), quotas: computeQuotas(set)}
	known := []string{"gatekeeper", "kyverno", "podtailor"}
	for _, injector := range catalogue.Injectors() {
		known = append(known, injector.Configuration)
	}
	for _, kind := range [][2]string{{"MutatingWebhookConfiguration", "change nothing"}, {"ValidatingWebhookConfiguration", "refuse nothing"}} {
		for _, o := range set.OfKind(admissionv1.GroupName, kind[0]) {
			// Installers put a release's name before a configuration's, or a revision after.
			if o == v.autopilot || slices.ContainsFunc(known, func(name string) bool { return strings.Contains(o.GetName(), name) }) {
				continue
			}
			var configuration struct {
				Webhooks []webhook `json:"webhooks"`
			}
			if err := o.Decode(&configuration); err != nil {
				return nil, err
			}
			for _, w := range configuration.Webhooks {
				w.assumption = fmt.Sprintf("%s %s is unknown to podtailor, and is assumed to %s; --server-dry-run asks it", kind[0], o.GetName(), kind[1])
				mutates := kind[0] == "MutatingWebhookConfiguration"
				w.configuration, w.harmless = o, mutates && catalogue.AddsNoContainers(o.GetName())
				w.mayAdd = mutates && !w.harmless
				v.webhooks = append(v.webhooks, w)
			}
		}
	}
	return v, nil
}

// Rules describes what a platform fills in on every pod.
func (v *Validator) Rules() []admit.RuleInfo {
	var infos []admit.RuleInfo
	fills := func(o *manifest.Object, field string) {
		infos = append(infos, admit.RuleInfo{Stage: result.StagePolicy, Name: o.GetName(), Origin: o.Origin, Writes: sets.New(field), FillsIn: true})
	}
	if len(v.sccs) > 0 {
		fills(v.sccs[0].source, "securityContext")
	}
	if v.autopilot != nil {
		fills(v.autopilot, "resources")
	}
	return infos
}

// Webhooks gives what is to be said of each unknown webhook that selects a pod.
func (v *Validator) Webhooks(req *admit.Request) (out admit.Outcome) {
	for _, w := range v.webhooks {
		if w.matches(req) {
			out.Add(w.outcome(v.quotas[req.Namespace.Name]))
		}
	}
	return out
}

// Validate implements admit.Validator.
func (v *Validator) Validate(_ context.Context, req *admit.Request) admit.Outcome {
	if req.Pod == nil {
		return admit.Outcome{Assumptions: resizers(v.set, req)}
	}
	out := v.Webhooks(req)
	out.Add(judgeSCCs(v.sccs, req))
	out.Add(judgeAutopilot(v.autopilot, req))
	if len(req.Pod.Spec.ResourceClaims) > 0 {
		out.Assumptions = append(out.Assumptions, "the devices that the pod's resourceClaims ask for are assumed to be on a node that takes it")
	}
	for _, rule := range v.foreign {
		if rule.namespace == "" || rule.namespace == req.Namespace.Name {
			out.Add(rule.outcome)
		}
	}
	for _, h := range v.hidden {
		switch {
		case !h.Affects(req.Namespace.Name) || !mayApply(h, req):
		case h.Advisory:
			out.Assumptions = append(out.Assumptions, h.String()+"; they are assumed to change no verdict")
		default:
			out.Findings = append(out.Findings, result.Finding{Stage: h.Stage, Severity: result.Undecided, Rule: h.Resource, Message: h.String()})
		}
	}
	return out
}

func computeQuotas(set *rules.Set) map[string]string {
	quotas := map[string]string{}
	for _, o := range set.OfKind("", "ResourceQuota") {
		hard, _, _ := unstructured.NestedMap(o.Object, "spec", "hard")
		for key := range hard {
			if strings.HasSuffix(key, "cpu") || strings.HasSuffix(key, "memory") {
				quotas[o.GetNamespace()] = o.GetName()
			}
		}
	}
	return quotas
}

// outcome is what to say of a pod that the webhook selects. quota may be empty.
func (w webhook) outcome(quota string) admit.Outcome {
	out, name := admit.Outcome{Assumptions: []string{w.assumption}}, w.configuration.GetName()
	if !w.harmless {
		out.Gaps = []result.Gap{{Reason: result.UnknownWebhook, Name: name}}
	}
	if w.mayAdd && quota != "" {
		out.Findings = []result.Finding{{
			Stage: result.StageProducer, Severity: result.Warning, Rule: name, Origin: w.configuration.Origin,
			Message: fmt.Sprintf("podtailor does not know MutatingWebhookConfiguration %s, which selects this pod; if it adds a container without resources, ResourceQuota %s refuses the pod", name, quota),
			Hint:    "`podtailor learn` writes a producer for it from a cluster, and check --live --server-dry-run asks the cluster",
		}}
	}
	return out
}

// mayApply spares the pods that name no class of a hidden kind.
func mayApply(h rules.Hidden, req *admit.Request) bool {
	switch h.Stage {
	case result.StageRuntimeClass:
		return req.Pod.Spec.RuntimeClassName != nil
	case result.StagePriority:
		return req.Pod.Spec.PriorityClassName != ""
	default:
		return true
	}
}

func (w webhook) matches(req *admit.Request) bool {
	if w.ObjectSelector != nil {
		if selector, err := metav1.LabelSelectorAsSelector(w.ObjectSelector); err == nil && !selector.Matches(labels.Set(req.Pod.Labels)) {
			return false
		}
	}
	return req.Namespace.Matches(w.NamespaceSelector) != request.No && slices.ContainsFunc(w.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return (&predicates.Matcher{Rule: rule, Attr: req.Attributes(req.Pod)}).Matches()
	})
}
