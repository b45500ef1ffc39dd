package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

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

// injectors writes a producer for each set of containers that come together.
func (c *cluster) injectors() (documents []*document) {
	all := c.comparisons()
	having := map[string][]int{}
	for i, one := range all {
		for _, name := range one.added {
			having[name] = append(having[name], i)
		}
	}
	// The commonest container names the injector, and takes those that never come without it, unless they have a trigger of their own.
	names := slices.SortedFunc(maps.Keys(having), func(a, b string) int { return cmp.Or(len(having[b])-len(having[a]), cmp.Compare(a, b)) })
	for len(names) > 0 {
		first := names[0]
		t, found := c.triggerOf(all, first)
		together := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			inside := !slices.ContainsFunc(having[name], func(i int) bool { return !slices.Contains(all[i].added, first) })
			return !inside || len(having[name]) < len(having[first]) && likeness(name, first) == 0
		})
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(together, name) })
		if !found {
			c.skipped = append(c.skipped, fmt.Sprintf("something adds container %s, but no label, annotation or webhook among the objects tells to which pods", first))
			continue
		}
		var examples []*example
		for _, i := range having[first] {
			examples = append(examples, all[i].example)
		}
		documents = append(documents, injector(t, examples, together))
	}
	return documents
}

func injector(t trigger, examples []*example, containers []string) *document {
	d := newDocument(containers[0]+".injector", "the injector of "+containers[0])
	d.head = fields{{"webhook", t.fields()}}
	s := newSample(examples, containers[0])
	// Of a template, an injector reads the annotations, and may copy from the first container.
	s.paths = slices.DeleteFunc(s.paths, func(at fieldpath.Path) bool {
		return !at.HasPrefix(fieldpath.Keys("object", "metadata")) && (len(at) != 5 || !at.HasPrefix(fieldpath.Keys("object", "spec", "containers").Index(0)))
	})
	st := newSteps(d, s)
	st.learnContainers(func(e *example) (names []string) {
		for _, c := range containersOf(e.pod) {
			if slices.Contains(containers, textAt(c, "name")) {
				names = append(names, textAt(c, "name"))
			}
		}
		return names
	})
	if !t.settled {
		st.notes = append(st.notes, fields{{"severity", "undecided"}, {"message", "the examples do not settle which pods get container " + containers[0]}})
	}
	var entry fields
	if volumes := st.volumes(func(e *example, volume any) bool {
		return e.read(fieldpath.Keys("object", "spec", "volumes").Named(textAt(volume, "name"))) == nil
	}); volumes != nil {
		entry.add("template", fields{{"spec", fields{{"volumes", volumes}}}})
	}
	d.body = fields{{"inject", []any{st.finish(entry)}}}
	keys := slices.AppendSeq(slices.Clone(t.keys), maps.Keys(d.used))
	for _, e := range examples {
		added := slices.DeleteFunc(containersOf(e.pod), func(c any) bool { return !slices.Contains(containers, textAt(c, "name")) })
		d.addExample(format.AnnotationBearings(mapAt(e.given, "object"), keys), added)
	}
	return d
}
