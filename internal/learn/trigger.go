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
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/request"
)

// trigger says which pods an injector acts on.
type trigger struct {
	configuration     string
	namespaceSelector *metav1.LabelSelector
	keys, conditions  []string
	// settled is false when the examples leave open whether a pod that passes is changed.
	settled bool
}

func (t trigger) fields() (out fields) {
	var selector map[string]any
	_ = manifest.Convert(t.namespaceSelector, &selector) // it came from JSON
	out.add("configuration", literal(t.configuration))
	out.add("keys", t.keys)
	out.add("namespaceSelector", selector)
	out.add("when", strings.Join(t.conditions, " && "))
	return out
}

// webhook is one that is called for pods.
type webhook struct {
	configuration string
	admissionregistrationv1.MutatingWebhook
}

func (w webhook) selects(one comparison) bool {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(w.ObjectSelector, &metav1.LabelSelector{}))
	template := unstructured.Unstructured{Object: mapAt(one.given, "object")}
	return err == nil && selector.Matches(labels.Set(template.GetLabels())) && one.namespace.Matches(w.NamespaceSelector) != request.No
}

// webhookOf finds the unknown webhook that selects all the pods with a container, if there is just one or its name gives it away.
func (c *cluster) webhookOf(having []comparison, container string) (webhook, bool) {
	var candidates []webhook
	for _, o := range c.OfKind(admissionregistrationv1.GroupName, "MutatingWebhookConfiguration") {
		var configuration admissionregistrationv1.MutatingWebhookConfiguration
		if o.Decode(&configuration) != nil || c.catalogue.AddsNoContainers(o.GetName()) ||
			slices.ContainsFunc(c.catalogue.Injectors(), func(in producer.Injector) bool { return strings.Contains(o.GetName(), in.Configuration) }) {
			continue
		}
		for _, own := range configuration.Webhooks {
			w := webhook{o.GetName(), own}
			forPods := slices.ContainsFunc(w.Rules, func(r admissionregistrationv1.RuleWithOperations) bool { return slices.Contains(r.Resources, "pods") })
			if forPods && !slices.ContainsFunc(having, func(one comparison) bool { return !w.selects(one) }) {
				candidates = append(candidates, w)
			}
		}
	}
	if len(candidates) == 0 {
		return webhook{}, false
	}
	alike := func(w webhook) int { return likeness(w.configuration+" "+w.Name, container) }
	best := slices.MaxFunc(candidates, func(a, b webhook) int { return alike(a) - alike(b) })
	return best, len(candidates) == 1 || alike(best) > 0
}

// mark is a label or annotation of a pod or of its namespace. An empty value stands for any.
type mark struct{ holder, part, key, value string }

func marksOf(one comparison) sets.Set[mark] {
	marks := sets.New[mark]()
	template := unstructured.Unstructured{Object: mapAt(one.given, "object")}
	for m, entries := range map[mark]map[string]string{
		{holder: "object", part: "labels"}: template.GetLabels(), {holder: "object", part: "annotations"}: template.GetAnnotations(),
		{holder: "namespaceObject", part: "labels"}: one.namespace.Labels, {holder: "namespaceObject", part: "annotations"}: one.namespace.Annotations,
	} {
		for m.key, m.value = range entries {
			if isSwitch(m.value) {
				marks.Insert(m)
			}
			marks.Insert(mark{m.holder, m.part, m.key, ""})
		}
	}
	return marks
}

func (m mark) condition() string {
	entry := expression(fieldpath.Keys(m.holder, "metadata", m.part, m.key))
	if m.value == "" {
		return entry + ".hasValue()"
	}
	return entry + ".orValue('') == " + quote(m.value)
}

// weight is how much a mark looks like a request for the container.
func (m mark) weight(container string) int {
	weight := 2 * likeness(m.key, container+" inject sidecar agent enable")
	if m.value != "" {
		weight++
	}
	return weight
}

// triggerOf finds what the pods with a container have, and the others lack.
func (c *cluster) triggerOf(all []comparison, container string) (t trigger, found bool) {
	has := func(one comparison) bool { return slices.Contains(one.added, container) }
	having := slices.DeleteFunc(slices.Clone(all), func(one comparison) bool { return !has(one) })
	w, known := c.webhookOf(having, container)
	t = trigger{configuration: container + "-injector", settled: true}
	if known {
		t.configuration, t.namespaceSelector = w.configuration, w.NamespaceSelector
		if selector, _ := json.Marshal(w.ObjectSelector); w.ObjectSelector != nil && w.ObjectSelector.Size() > 0 {
			t.conditions = append(t.conditions, fmt.Sprintf("selects(%s, object.metadata.?labels.orValue({}))", selector))
		}
	}
	shared := marksOf(having[0])
	for _, one := range having {
		shared = shared.Intersection(marksOf(one))
	}
	spared := 0
	for _, one := range all {
		if !has(one) && (!known || w.selects(one)) {
			shared, spared = shared.Difference(marksOf(one)), spared+1
		}
	}
	marks := slices.SortedFunc(maps.Keys(shared), func(a, b mark) int {
		return cmp.Or(b.weight(container)-a.weight(container), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	// Where the webhook's own selectors account for every example, only a mark that plainly asks for it adds anything.
	if len(marks) > 0 && marks[0].weight(container) > 1 {
		t.keys, t.conditions = []string{marks[0].key}, append(t.conditions, marks[0].condition())
		found = true
	} else {
		found, t.settled = known, spared == 0
	}
	t.conditions = append(t.conditions, fmt.Sprintf("!(object.spec.?initContainers.orValue([]) + object.spec.?containers.orValue([])).exists(c, c.name == %s)", quote(container)))
	return t, found
}
