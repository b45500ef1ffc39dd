package learn

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/predict"
	"podtailor.dev/podtailor/internal/producer/format"
)

// example is one pod that a program made, beside what it made it from.
type example struct {
	// given holds what expressions call object, and item for a pod that stands for an element of a list.
	given map[string]any
	owner *manifest.Object
	// pod is a workload's template, or a pod without what admission is known to add.
	pod map[string]any
	// workload is nil for a pod that the program sends itself.
	workload *manifest.Object
	name     string
	count    int64
	element  element
}

// element is one of a resource's list of groups, such as its node sets.
type element struct {
	list      fieldpath.Path
	key, name string
	content   map[string]any
}

// examplesByKind pairs each workload or bare pod with the topmost custom resource above it.
func (c *cluster) examplesByKind() map[schema.GroupKind][]*example {
	found, missing := map[schema.GroupKind][]*example{}, map[string]bool{}
	for _, o := range c.All() {
		reference := OwnerOf(o)
		if reference == nil || !IsWorkload(o) || kube.IsBuiltIn(KindOf(reference).Group) {
			continue
		}
		top, known := c.owner(o), false
		for range MaxOwnerDepth {
			if top == nil {
				break
			}
			for _, name := range c.catalogue.ProducersOf(top) {
				c.known[name], known = true, true
			}
			above := c.owner(top)
			if above == nil || kube.IsBuiltIn(above.Group()) {
				break
			}
			top = above
		}
		switch {
		case top == nil:
			missing[KindOf(reference).String()] = true
		case !known && (o.GetKind() != "ReplicaSet" || get(o.Object, "spec", "replicas") != int64(0)):
			kind := top.GroupVersionKind().GroupKind()
			found[kind] = append(found[kind], c.exampleOf(top, o))
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(missing)) {
		c.skipped = append(c.skipped, fmt.Sprintf("a %s owns workloads, and is not among the objects", kind))
	}
	return found
}

func (c *cluster) exampleOf(owner, made *manifest.Object) *example {
	e := &example{owner: owner, name: made.GetName(), count: 1}
	if made.GetKind() == "Pod" {
		e.pod, e.name = c.withoutInjected(made), cmp.Or(strings.TrimSuffix(made.GetGenerateName(), "-"), e.name)
	} else {
		template, _ := predict.TemplatePath(made.GetKind()).Get(made.Object)
		e.workload, e.pod = made, mapAt(template)
		for _, key := range []string{"replicas", "parallelism"} {
			if n, ok := get(made.Object, "spec", key).(int64); ok {
				e.count = n
			}
		}
	}
	e.element = elementFor(owner, strings.Replace(e.name, owner.GetName(), "", 1))
	e.given = map[string]any{"object": owner.Object, "item": e.element.content}
	return e
}

// elementFor finds the element that a workload is named after: the one with the longest name.
func elementFor(owner *manifest.Object, workload string) (found element) {
	fieldpath.Walk(fieldpath.Keys("spec"), owner.Object["spec"], func(at fieldpath.Path, value any) {
		fields, _ := value.(map[string]any)
		list := at[:len(at)-1]
		if at[len(at)-1].Kind == fieldpath.ByKey || slices.ContainsFunc(list, isElement) || isContainerList(list) ||
			!slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(key string) bool { return format.BearingOf(key) != "" }) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			name, _ := fields[key].(string)
			if strings.HasSuffix(strings.ToLower(key), "name") && len(name) > len(found.name) && len(occurrences(workload, name)) > 0 {
				found = element{list: list, key: key, name: name, content: fields}
			}
		}
	})
	return found
}

func isElement(step fieldpath.Step) bool { return step.Kind != fieldpath.ByKey }

func isContainerList(at fieldpath.Path) bool {
	key := strings.ToLower(at[len(at)-1].Key)
	return strings.HasSuffix(key, "containers") || strings.HasSuffix(key, "sidecars")
}

// limitRanged matches one part of the annotation in which a LimitRange records its defaults.
var limitRanged = regexp.MustCompile(`([\w./, -]+) (request|limit) for (init )?container ([^;]+)`)

// BeforeAdmission undoes the defaults that the API server and a LimitRange gave a pod.
func BeforeAdmission(pod *manifest.Object) map[string]any {
	content := pod.Object
	for _, m := range limitRanged.FindAllStringSubmatch(strings.TrimPrefix(pod.GetAnnotations()["kubernetes.io/limit-ranger"], "LimitRanger plugin set:"), -1) {
		list := "containers"
		if m[3] != "" {
			list = "initContainers"
		}
		for name := range strings.SplitSeq(m[1], ",") {
			content = fieldpath.Keys("spec", list).Named(m[4]).Key("resources", m[2]+"s", strings.TrimSpace(name)).Delete(content)
		}
	}
	return fieldpath.Keys("spec", "tolerations").Set(content, slices.DeleteFunc(slices.Clone(listAt(content, "spec", "tolerations")), func(t any) bool {
		return strings.HasPrefix(textAt(t, "key"), "node.kubernetes.io/") && get(t, "tolerationSeconds") == int64(300)
	}))
}

// withoutInjected is BeforeAdmission, less the containers that injectors are seen to add elsewhere.
func (c *cluster) withoutInjected(pod *manifest.Object) map[string]any {
	content := BeforeAdmission(pod)
	for _, list := range format.ContainerLists {
		content = fieldpath.Keys("spec", list).Set(content, slices.DeleteFunc(slices.Clone(listAt(content, "spec", list)), func(container any) bool {
			return c.injected[textAt(container, "name")]
		}))
	}
	return content
}

// container returns a container of the example's pod, and the list that holds it.
func (e *example) container(name string) (fields map[string]any, list string) {
	for _, list := range format.ContainerLists {
		if value, ok := fieldpath.Keys("spec", list).Named(name).Get(e.pod); ok {
			return mapAt(value), list
		}
	}
	return nil, ""
}

func namesIn(pod map[string]any) (names []string) {
	for _, c := range containersOf(pod) {
		names = append(names, textAt(c, "name"))
	}
	return names
}

func containersOf(pod map[string]any) []any {
	return slices.Concat(listAt(pod, "spec", "initContainers"), listAt(pod, "spec", "containers"))
}
