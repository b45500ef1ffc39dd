package producer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// Injector is a producer that changes pods as a mutating webhook.
type Injector struct {
	Name string
	// Configuration is the name of its MutatingWebhookConfiguration.
	Configuration string
	// Reinvoke is reinvocationPolicy IfNeeded.
	Reinvoke bool

	entry *entry
	// everyPod says that the rules hold a webhook which calls it for pods without its keys.
	everyPod bool
	// sizers holds, by namespace, a custom resource from which a learnt injector may take its sizes.
	sizers map[string]*manifest.Object
}

// Injection is what an injector does to one pod.
type Injection struct {
	// Object is the changed pod, or nil when the pod is left alone.
	Object      map[string]any
	Settings    settings.Settings
	Findings    []result.Finding
	Assumptions []string
	Gaps        []result.Gap
	// Approximate and Unknown are as in a Pod.
	Approximate, Unknown []fieldpath.Path
}

// Injectors lists the injectors, in the order of their names.
func (c *Catalogue) Injectors() []Injector {
	var out []Injector
	for _, e := range c.entries {
		if w := e.head.Webhook; w != nil {
			in := Injector{Name: e.name, Configuration: w.Configuration, Reinvoke: w.Reinvoke, entry: e, everyPod: c.hasWebhook(w.OrWebhook)}
			if domains := e.head.Evidence.Domains; len(domains) > 0 {
				in.sizers = domains.Sizers(c.set.All())
			}
			out = append(out, in)
		}
	}
	return out
}

func (c *Catalogue) hasWebhook(name string) bool {
	return name != "" && slices.ContainsFunc(c.set.OfKind(admissionregistrationv1.GroupName, "MutatingWebhookConfiguration"), func(o *manifest.Object) bool {
		_, found := fieldpath.Keys("webhooks").Named(name).Get(o.Object)
		return found
	})
}

// Inject predicts the webhook's answer to the creation of a pod.
func (in Injector) Inject(pod map[string]any, namespace request.Namespace) Injection {
	webhook := in.entry.head.Webhook
	selected := namespace.Matches(webhook.NamespaceSelector)
	if selected == request.No || !in.everyPod && !calledFor(webhook, &unstructured.Unstructured{Object: pod}, namespace) {
		return in.leftAlone(pod, namespace)
	}
	p, err := in.entry.load()
	if err != nil {
		return Injection{Findings: []result.Finding{in.entry.unreadable(err)}}
	}
	ev := p.start(nil, pod, p.catalogue.admitting(namespace))
	var injection Injection
	switch {
	case !ev.scope.True(webhook.When):
		injection = in.leftAlone(pod, namespace)
	case selected == request.Maybe:
		f := ev.finding(result.Undecided, nil, fmt.Sprintf("whether %s changes this pod %s", p.Title, namespace.NotGiven()))
		f.Hint = "add the Namespace to the rules; it injects where " + metav1.FormatLabelSelector(webhook.NamespaceSelector)
		injection.Findings = []result.Finding{f}
	default:
		injection = ev.inject(func() []format.Bearing { return in.bearings(p, pod, namespace) })
	}
	if err := ev.scope.Finish(); err != nil {
		return Injection{Findings: []result.Finding{ev.failure(err)}}
	}
	return injection
}

// admitting is a request's namespace as expressions see it. The request knows
// best, since a Namespace among the inputs only adds to the cluster's.
func (c *Catalogue) admitting(namespace request.Namespace) map[string]any {
	object := c.namespace(namespace.Name)
	for part, values := range map[string]map[string]string{"labels": namespace.Labels, "annotations": namespace.Annotations} {
		fields := make(map[string]any, len(values))
		for key, value := range values {
			fields[key] = value
		}
		object = fieldpath.Keys("metadata", part).Set(object, fields)
	}
	return object
}

// InjectedSettings gives the settings of the containers that the named injector
// adds to a pod, which should be the pod as the injector receives it.
func (c *Catalogue) InjectedSettings(producerName string, pod map[string]any) settings.Settings {
	i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.name == producerName && e.head.Webhook != nil })
	if i < 0 {
		return settings.Settings{}
	}
	p, err := c.entries[i].load()
	if err != nil {
		return settings.Settings{}
	}
	ev := p.start(nil, pod, c.namespace((&unstructured.Unstructured{Object: pod}).GetNamespace()))
	if injection := ev.inject(func() []format.Bearing { return nil }); ev.scope.Finish() == nil {
		return injection.Settings
	}
	return settings.Settings{}
}

func (ev *evaluation) inject(bearings func() []format.Bearing) Injection {
	b := ev.newBuilder(ev.object)
	b.remarks = ev.basis.clone()
	ev.addNotes(&b.remarks, ev.scope, ev.Notes)
	for _, spec := range ev.Inject {
		for _, scope := range ev.scope.Each(spec.ForEach, "item") {
			if scope = scope.Define(spec.Variables); scope.With("pod", b.pod).True(spec.When) {
				b.apply(spec, scope)
			}
		}
	}
	b.doubtUnseen(bearings)
	injection := Injection{Settings: b.settings.For(b.pod), Findings: b.findings, Assumptions: b.assumptions, Gaps: b.gaps, Approximate: b.approximate, Unknown: b.unknown}
	if !reflect.DeepEqual(b.pod, ev.object) {
		injection.Object = b.pod
	}
	return injection
}

// calledFor is the cheap test that spares an ordinary pod every expression.
func calledFor(w *format.Webhook, pod *unstructured.Unstructured, namespace request.Namespace) bool {
	// With neither keys nor a known namespace, nothing says that the pod opts in.
	return hasKey(w.Keys, pod.GetLabels(), pod.GetAnnotations(), namespace.Labels, namespace.Annotations) ||
		len(w.Keys) == 0 && namespace.Matches(w.NamespaceSelector) == request.Yes
}

func hasKey(patterns []string, all ...map[string]string) bool {
	for _, keys := range all {
		for key := range keys {
			if matches(patterns, key) {
				return true
			}
		}
	}
	return false
}

// matches reports whether a name fits any pattern, in which one * stands for any text.
func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, end, open := strings.Cut(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, start) && strings.HasSuffix(name[len(start):], end)
	})
}
