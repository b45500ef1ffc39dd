package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/format"
)

// operators writes a producer for each kind that owns workloads.
func (c *cluster) operators() (documents []*document) {
	byKind := c.examplesByKind()
	for _, kind := range slices.SortedFunc(maps.Keys(byKind), func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) }) {
		// The pods of a resource that names a template elsewhere would pass its settings off as defaults.
		if plain := slices.DeleteFunc(slices.Clone(byKind[kind]), func(e *example) bool {
			return slices.ContainsFunc(format.Bearings(e.owner.Object), isReference)
		}); len(plain) > 0 {
			byKind[kind] = plain
		}
		var owners []*example
		containers := map[*manifest.Object][]any{}
		for _, e := range byKind[kind] {
			if _, seen := containers[e.owner]; !seen {
				owners = append(owners, &example{owner: e.owner, given: map[string]any{"object": e.owner.Object}})
			}
			containers[e.owner] = append(containers[e.owner], containersOf(e.pod)...)
		}
		d := newDocument(strings.ToLower(kind.String()), "the operator of "+kind.Kind)
		d.head = fields{{"owners", []any{fields{{"group", kind.Group}, {"kind", kind.Kind}}}}}
		c.kinds = append(c.kinds, kind)
		d.schema, d.owners = schemaOf(c.CRD(kind), owners[0].owner), owners
		var entries []fields
		var all []*steps
		d.roles = rolesOf(byKind[kind])
		for _, role := range d.roles {
			st := newSteps(d, newSample(role.examples, role.name))
			entries, all = append(entries, st.pod(role)), append(all, st)
		}
		var pods []any
		for i, st := range all {
			st.doubtUntried()
			pods = append(pods, st.finish(entries[i]))
		}
		d.body = fields{{"pods", pods}}
		for _, e := range owners {
			d.addExample(format.Bearings(e.owner.Object), containers[e.owner])
		}
		documents = append(documents, d)
	}
	return documents
}

// pod begins the entry of one role.
func (st *steps) pod(r *role) fields {
	first := r.examples[0]
	entry := fields{{"name", r.name}}
	having := sets.New[*manifest.Object]()
	for _, e := range r.examples {
		having.Insert(e.owner)
	}
	passing := r.isPassing()
	var unsure string
	if list := first.element.list; list != nil {
		each := st.use(fieldpath.Keys("object").Join(list)) + ".orValue([])"
		if first.element.key != "name" {
			each += ".transformList(i, e, merge(e, {'index': i}))"
		}
		entry.add("forEach", each)
	} else if len(having) < len(st.owners) {
		var when string
		when, unsure = st.condition(newSample(st.owners, r.name), func(e *example) bool { return having.Has(e.owner) })
		if entry.add("when", when); when == "" && !passing {
			passing, unsure = true, always
			st.assume("this pod is assumed to be made, though only some examples have it")
		}
	}
	template := st.findPassed()
	if template != nil {
		entry.add("from", st.settingPath(template))
	}
	if entry.add("via", first.kind()); first.workload != nil {
		labels := st.metadata("labels", func(e *example) any { return e.workload.Object })
		entry.add("workload", layered("labels", labels))
	}
	entry.add("count", st.count(passing))
	entry.add("template", st.podTemplate(template))
	entry.add("volumeClaimTemplates", st.claims())
	// A container that the resource spells out with its image is the user's own, unless others have it without.
	added := sets.New[string]()
	for _, e := range r.examples {
		for _, list := range format.ContainerLists {
			for _, c := range listAt(e.pod, "spec", list) {
				if name := textAt(c, "name"); st.passed[list] == nil || e.read(st.passed[list].Named(name).Key("image")) == nil {
					added.Insert(name)
				}
			}
		}
	}
	st.learnContainers(func(e *example) []string {
		return slices.DeleteFunc(namesIn(e.pod), func(name string) bool { return !added.Has(name) })
	})
	st.doubtAltered(added)
	entry.add("patch", st.patch(template))
	if template != nil {
		st.placed = append(st.placed, firstContainer)
	}
	if st.unsettled || st.setElsewhere() {
		st.assume("the examples' pods differ more than their resources do, so some settings may be elsewhere")
		for _, at := range st.placed {
			st.mayBeAbsent(always, at)
		}
	}
	if unsure != "" {
		st.unknownWhen(unsure, "spec")
		for _, at := range st.placed {
			st.mayBeAbsent(unsure, at)
		}
	}
	st.unknown = append(st.unknown, "metadata.labels", "metadata.annotations")
	return entry
}

// findPassed finds the resource's lists of containers that end up in the pod, and returns
// the pod template that holds them, if one does.
func (st *steps) findPassed() (template fieldpath.Path) {
	for _, list := range format.ContainerLists {
		best := 0
		for _, at := range st.paths {
			if isContainerList(at) && !slices.ContainsFunc(at, isElement) {
				if score := st.passing(at, list); score > best {
					st.passed[list], best = at, score
				}
			}
		}
	}
	if at := st.passed["containers"]; len(at) > 2 && at[len(at)-1].Key == "containers" && at[len(at)-2].Key == "spec" && (len(at) > 3 || at[0].Key == "item") {
		template = at[:len(at)-2]
		st.passed["initContainers"] = template.Key("spec", "initContainers")
	}
	return template
}

// passing tells how well a list of the resource accounts for a list of the pods. It is zero
// unless the pods have all of its containers, and grows with each image and amount that they keep.
func (st *steps) passing(at fieldpath.Path, list string) (score int) {
	for _, e := range st.examples {
		for _, given := range listAt(e.read(at)) {
			made, in := e.container(textAt(given, "name"))
			if in != list {
				return 0
			}
			if score++; get(given, "image") != nil && textAt(given, "image") == textAt(made, "image") {
				score++
			}
			for key, amount := range amountsOf(get(given, "resources")) {
				if amountsOf(made["resources"])[key] == amount {
					score++
				}
			}
		}
	}
	return score
}

// patch lays the resource's own containers, or its whole template, over the operator's.
func (st *steps) patch(template fieldpath.Path) any {
	if template != nil {
		st.copied = append(st.copied, st.pattern(template)+".spec.*")
		return fields{{"spec", "${" + st.use(template.Key("spec")) + "}"}}
	}
	var spec fields
	for _, list := range format.ContainerLists {
		if at := st.passed[list]; at != nil {
			st.copied = append(st.copied, st.pattern(at)+"[*")
			spec.add(list, "${"+st.use(at)+"}")
			own := st.settingPath(at) + `[name="${each.name}"]`
			st.containers = append(st.containers, fields{
				{"forEach", st.expression(at) + ".orValue([]).filter(c, has(c.name) && has(c.image))"}, {"name", "${each.name}"},
				{"resources", []any{fields{{"path", own + ".resources"}}}}, {"settings", []any{fields{{"under", own}}}},
			})
		}
	}
	if spec == nil {
		return nil
	}
	return fields{{"spec", spec}}
}
