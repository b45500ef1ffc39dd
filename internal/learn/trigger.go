package learn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/request"
)

// trigger says which pods an injector acts on.
type trigger struct {
	// webhook is nil unless it is among the objects.
	webhook *webhook
	// A pod needs one of the marks, if there are any, and none of the refusals.
	marks, refusals []mark
	// settled is false when the examples leave open whether a pod that passes is changed.
	settled bool
}

// source is the same for the containers of one injector, and empty when nothing tells who adds one.
func (t trigger) source() string {
	if len(t.marks) > 0 {
		return t.marks[0].domain()
	} else if t.webhook != nil {
		return t.webhook.configuration
	}
	return ""
}

func (t trigger) keys() (keys []string) {
	for _, m := range t.marks {
		keys = append(keys, m.key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// fields writes the trigger. A pod was injected before if it has all the usual containers, or without those any other.
func (t trigger) fields(usual, containers []string) (out fields) {
	var conditions, marks []string
	if w := t.webhook; w == nil {
		out.add("configuration", literal(containers[0]+"-injector"))
	} else {
		var selector map[string]any
		_ = manifest.Convert(w.NamespaceSelector, &selector) // it came from JSON
		out.add("configuration", literal(w.configuration))
		out.add("namespaceSelector", selector)
		if text, _ := json.Marshal(w.ObjectSelector); w.ObjectSelector != nil && w.ObjectSelector.Size() > 0 {
			conditions = append(conditions, fmt.Sprintf("selects(%s, object.metadata.?labels.orValue({}))", text))
		}
	}
	for _, m := range t.marks {
		marks = append(marks, m.condition())
	}
	if slices.Sort(marks); len(marks) > 1 {
		marks = []string{"(" + strings.Join(marks, " || ") + ")"}
	}
	conditions = append(conditions, marks...)
	for _, m := range t.refusals {
		conditions = append(conditions, m.text()+" != "+quote(m.value))
	}
	macro := "all"
	if len(usual) == 0 {
		macro, usual = "exists", containers
	}
	conditions = append(conditions, fmt.Sprintf("!%s.%s(name, (object.spec.?initContainers.orValue([]) + object.spec.?containers.orValue([])).exists(c, c.name == name))", quoteAll(usual), macro))
	out.add("keys", t.keys())
	out.add("when", strings.Join(conditions, " &&\n"))
	return out
}

// webhook is one that is called for pods.
type webhook struct {
	configuration string
	admissionregistrationv1.MutatingWebhook
}

func (w *webhook) selects(one comparison) bool {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(w.ObjectSelector, &metav1.LabelSelector{}))
	template := unstructured.Unstructured{Object: mapAt(one.given, "object")}
	return err == nil && selector.Matches(labels.Set(template.GetLabels())) && one.namespace.Matches(w.NamespaceSelector) != request.No
}

// webhookOf finds the unknown webhook that selects all the pods with a container, if there is just one or its name gives it away.
func (c *cluster) webhookOf(having []comparison, container string) *webhook {
	var candidates []*webhook
	for _, o := range c.OfKind(admissionregistrationv1.GroupName, "MutatingWebhookConfiguration") {
		var configuration admissionregistrationv1.MutatingWebhookConfiguration
		if o.Decode(&configuration) != nil || c.catalogue.AddsNoContainers(o.GetName()) ||
			slices.ContainsFunc(c.catalogue.Injectors(), func(in producer.Injector) bool { return strings.Contains(o.GetName(), in.Configuration) }) {
			continue
		}
		for _, own := range configuration.Webhooks {
			w := &webhook{o.GetName(), own}
			forPods := slices.ContainsFunc(w.Rules, func(r admissionregistrationv1.RuleWithOperations) bool { return slices.Contains(r.Resources, "pods") })
			if forPods && !slices.ContainsFunc(having, func(one comparison) bool { return !w.selects(one) }) {
				candidates = append(candidates, w)
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	alike := func(w *webhook) int { return likeness(w.configuration+" "+w.Name, container) }
	if best := slices.MaxFunc(candidates, func(a, b *webhook) int { return alike(a) - alike(b) }); len(candidates) == 1 || alike(best) > 0 {
		return best
	}
	return nil
}

// triggerOf finds what the pods with any of some containers have, and the others lack.
func (c *cluster) triggerOf(all []comparison, containers ...string) trigger {
	name := strings.Join(containers, " ")
	having := slices.DeleteFunc(slices.Clone(all), func(one comparison) bool { return !one.has(containers) })
	t := trigger{webhook: c.webhookOf(having, name)}
	weights := map[mark]int{}
	for _, one := range having {
		for _, m := range one.marks {
			weights[m] = m.weight(name)
		}
	}
	var spared []comparison
	for _, one := range all {
		if one.has(containers) || t.webhook != nil && !t.webhook.selects(one) {
			continue
		}
		// A pod that says no tells nothing about its other marks.
		if i := slices.IndexFunc(one.marks, func(m mark) bool { _, harmless := weights[m]; return !harmless && m.refuses(name, weights) }); i >= 0 {
			if slices.ContainsFunc(one.marks, func(m mark) bool { return weights[m] > 0 }) && !slices.Contains(t.refusals, one.marks[i]) {
				t.refusals = append(t.refusals, one.marks[i])
			}
			continue
		}
		spared = append(spared, one)
	}
	for _, one := range spared {
		for _, m := range one.marks {
			// The same injector may have given this pod other containers.
			if _, ours := weights[m]; ours && (len(one.added) == 0 || weights[m] < plainRequest) {
				weights[m] = 0
			} else if ours {
				weights[m] = plainRequest
			}
		}
	}
	t.marks = cover(having, weights)
	t.settled = len(t.marks) > 0 || len(spared) == 0
	slices.SortFunc(t.refusals, mark.compare)
	return t
}

// cover picks the likeliest marks until each pod has one. If some pod has none, there is no answer.
func cover(pods []comparison, weights map[mark]int) (marks []mark) {
	for pods = slices.Clone(pods); len(pods) > 0; {
		counts := map[mark]int{}
		for _, one := range pods {
			for _, m := range one.marks {
				if weights[m] > 0 {
					counts[m]++
				}
			}
		}
		if len(counts) == 0 {
			return nil
		}
		best := slices.MaxFunc(slices.Collect(maps.Keys(counts)), func(a, b mark) int {
			return cmp.Or(weights[a]-weights[b], counts[a]-counts[b], len(a.value)-len(b.value), b.compare(a))
		})
		marks, pods = append(marks, best), slices.DeleteFunc(pods, func(one comparison) bool { return slices.Contains(one.marks, best) })
	}
	return marks
}
