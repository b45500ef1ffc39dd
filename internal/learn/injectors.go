package learn

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

// comparison is a workload's template beside one of its pods.
type comparison struct {
	*example
	namespace request.Namespace
	// added names the containers that the pod has beyond those of the template and of known injectors.
	added []string
	marks []mark
}

func (one comparison) has(containers []string) bool {
	return slices.ContainsFunc(containers, func(name string) bool { return slices.Contains(one.added, name) })
}

func (one comparison) bearings(domains format.Domains) []format.Bearing {
	return domains.Bearings(mapAt(one.given, "object"), one.namespace)
}

// comparisons takes one pod of each workload whose template is the one that the pod was made from.
func (c *cluster) comparisons() (all []comparison) {
	compared := map[*manifest.Object]bool{}
	for _, pod := range c.OfKind("", "Pod") {
		workload := c.templateOf(pod)
		if workload == nil || compared[workload] {
			continue
		}
		compared[workload] = true
		value, _ := predict.TemplatePath(workload.GetKind()).Get(workload.Object)
		template := fieldpath.Keys("metadata", "namespace").Set(mapAt(value), pod.GetNamespace())
		one := comparison{example: &example{owner: workload, given: map[string]any{"object": template}, pod: pod.Object}}
		for _, container := range containersOf(pod.Object) {
			if name := textAt(container, "name"); !slices.ContainsFunc(containersOf(template), func(own any) bool { return textAt(own, "name") == name }) {
				one.added = append(one.added, name)
			}
		}
		one.namespace = NamespaceOf(c.Set, pod)
		one.marks = marksOf(template, one.namespace)
		if len(one.added) > 0 {
			one.pod = BeforeAdmission(pod)
			c.dropKnown(&one, template)
		}
		all = append(all, one)
	}
	return all
}

// NamespaceOf is an object's namespace, as far as a set knows it.
func NamespaceOf(set *rules.Set, o *manifest.Object) request.Namespace {
	namespace := request.UnknownNamespace(o.GetNamespace())
	if known := set.Get("", "Namespace", "", o.GetNamespace()); known != nil {
		maps.Copy(namespace.Labels, known.GetLabels())
		namespace.Annotations, namespace.Known = known.GetAnnotations(), true
	}
	return namespace
}

// templateOf returns the workload of a pod, unless that has changed since it made the pod.
func (c *cluster) templateOf(pod *manifest.Object) *manifest.Object {
	workload, reference, labels := c.owner(pod), OwnerOf(pod), pod.GetLabels()
	if workload == nil && reference != nil && reference.Kind == "ReplicaSet" {
		workload = c.Get("apps", "Deployment", pod.GetNamespace(), strings.TrimSuffix(reference.Name, "-"+labels["pod-template-hash"]))
		if workload != nil && get(workload.Object, "status", "updatedReplicas") != get(workload.Object, "status", "replicas") {
			return nil
		}
	}
	if workload == nil || !IsWorkload(workload) || workload.GetKind() == "Pod" {
		return nil
	}
	revision, generation := textAt(workload.Object, "status", "updateRevision"), workload.GetAnnotations()["deprecated.daemonset.template.generation"]
	if revision != "" && revision != labels["controller-revision-hash"] || generation != "" && generation != labels["pod-template-generation"] {
		return nil
	}
	return workload
}

// dropKnown takes out the containers that the catalogue's injectors add, wherever the pod opted in.
func (c *cluster) dropKnown(one *comparison, template map[string]any) {
	for _, name := range one.added {
		c.injected[name] = true
	}
	for _, injector := range c.catalogue.Injectors() {
		if injection := injector.Inject(template, one.namespace); injection.Object != nil {
			c.known[injector.Name] = true
			one.added = slices.DeleteFunc(one.added, func(name string) bool {
				return slices.ContainsFunc(containersOf(injection.Object), func(added any) bool { return textAt(added, "name") == name })
			})
		}
	}
}

// injectors writes a producer for each program that adds containers.
func (c *cluster) injectors() (documents []*document) {
	all := c.comparisons()
	var names []string
	for _, one := range all {
		names = append(names, one.added...)
	}
	// The first name is the injector's, as istio-proxy is beside istio-init.
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(strings.Count(a, "init")-strings.Count(b, "init"), len(a)-len(b), cmp.Compare(a, b))
	})
	bySource := map[string][]string{}
	for _, name := range slices.Compact(names) {
		if source := c.triggerOf(all, name).source(); source != "" {
			bySource[source] = append(bySource[source], name)
		} else {
			c.skipped = append(c.skipped, fmt.Sprintf("something adds container %s, but no label, annotation or webhook among the objects tells to which pods", name))
		}
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		containers := bySource[source]
		having := slices.DeleteFunc(slices.Clone(all), func(one comparison) bool { return !one.has(containers) })
		documents = append(documents, c.injector(c.triggerOf(all, containers...), having, containers))
	}
	return documents
}

func (c *cluster) injector(t trigger, having []comparison, containers []string) *document {
	d := newDocument(containers[0]+".injector", "the injector of "+containers[0])
	d.domains = domainsOf(t, having, containers)
	// A pod that takes sizes from its namespace, or from its own part of such a container, would pass them off as defaults.
	if plain := slices.DeleteFunc(slices.Clone(having), func(one comparison) bool {
		return slices.ContainsFunc(one.bearings(d.domains), func(b format.Bearing) bool {
			return b.On == "resources" && strings.HasPrefix(b.Pattern, format.InNamespace)
		}) ||
			slices.ContainsFunc(containersOf(mapAt(one.given, "object")), func(c any) bool { return slices.Contains(containers, textAt(c, "name")) })
	}); len(plain) > 0 {
		having = plain
	}
	usual := slices.DeleteFunc(slices.Clone(containers), func(name string) bool {
		return slices.ContainsFunc(having, func(one comparison) bool { return !slices.Contains(one.added, name) })
	})
	d.head = fields{{"webhook", t.fields(usual, containers)}}
	var examples []*example
	for _, one := range having {
		examples = append(examples, one.example)
	}
	s := newSample(examples, containers[0])
	// Of a template, an injector reads the annotations, and may copy from the first container.
	s.paths = slices.DeleteFunc(s.paths, func(at fieldpath.Path) bool {
		return !at.HasPrefix(fieldpath.Keys("object", "metadata")) && (len(at) != 5 || !at.HasPrefix(fieldpath.Keys("object", "spec", "containers").Index(0)))
	})
	st := newSteps(d, s)
	added := func(e *example) []any {
		return slices.DeleteFunc(containersOf(e.pod), func(c any) bool { return !slices.Contains(containers, textAt(c, "name")) })
	}
	st.learnContainers(func(e *example) []string {
		return slices.DeleteFunc(namesIn(e.pod), func(name string) bool { return !slices.Contains(containers, name) })
	})
	if !t.settled {
		st.notes = append(st.notes, fields{{"severity", "undecided"}, {"message", "the examples do not settle which pods get container " + containers[0]}})
	}
	sizers := d.domains.Sizers(c.All())
	if i := slices.IndexFunc(having, func(one comparison) bool { return sizers[one.namespace.Name] != nil }); i >= 0 {
		st.assume("the sizes of the examples may come from their namespace's " + literal(sizers[having[i].namespace.Name].GetKind()))
		for _, at := range st.placed {
			st.unknownWhen(always, at+".resources")
		}
	}
	var entry fields
	if volumes := st.volumes(func(e *example, volume any) bool {
		return e.read(fieldpath.Keys("object", "spec", "volumes").Named(textAt(volume, "name"))) == nil
	}); volumes != nil {
		entry.add("template", fields{{"spec", fields{{"volumes", volumes}}}})
	}
	d.body = fields{{"inject", []any{st.finish(entry)}}}
	for _, m := range t.marks {
		d.used[map[string]string{"namespaceObject": format.InNamespace}[m.holder]+m.key] = m.path()
	}
	for _, one := range having {
		d.addExample(one.bearings(d.domains), added(one.example))
	}
	return d
}

// domainsOf gives the injector's names: that in its trigger, those in its containers' names, and any
// that its images share with the examples' marks.
func domainsOf(t trigger, having []comparison, containers []string) format.Domains {
	words, images := sets.New[string](), sets.New[string]()
	for _, m := range t.marks {
		words.Insert(m.domain())
	}
	for _, name := range containers {
		words.Insert(strings.Split(name, "-")...)
		for _, one := range having {
			c, _ := one.container(name)
			repository, _ := format.SplitImage(textAt(c, "image"))
			images.Insert(strings.Split(path.Base(repository), "-")...)
		}
	}
	for _, one := range having {
		for _, m := range one.marks {
			if images.Has(m.domain()) && strings.Contains(m.key, "/") {
				words.Insert(m.domain())
			}
		}
	}
	return sets.List(words.Delete(commonWords...))
}
