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
		d.schema = schemaOf(c.CRD(kind), owners[0].owner)
		var pods []any
		for _, role := range rolesOf(byKind[kind]) {
			pods = append(pods, d.pod(role, owners))
		}
		d.body = fields{{"pods", pods}}
		for _, e := range owners {
			d.addExample(format.Bearings(e.owner.Object), containers[e.owner])
		}
		documents = append(documents, d)
	}
	return documents
}

// role is the examples of one distinct pod.
type role struct {
	name     string
	examples []*example
}

// rolesOf groups examples by their names and kinds, and adds up the replicas of each owner.
func rolesOf(examples []*example) (roles []*role) {
	reading := commonReading(examples, func(e *example) []string { return []string{e.stableName()} })
	type instance struct {
		role    *role
		owner   *manifest.Object
		element string
	}
	byName, seen := map[string]*role{}, map[instance][]*example{}
	for _, e := range examples {
		name := e.withItem(reading(e, e.stableName()))
		key := name + " " + e.kind() + " " + e.element.list.String()
		if byName[key] == nil {
			byName[key] = &role{name: cmp.Or(name, ownersName)}
			roles = append(roles, byName[key])
		}
		of := instance{byName[key], e.owner, e.element.name}
		if earlier := seen[of]; len(earlier) > 0 && e.kind() != "Job" {
			e.count += earlier[0].count
		}
		isNew := true
		for _, other := range seen[of] {
			other.count, isNew = e.count, isNew && !slices.EqualFunc(containersOf(e.pod), containersOf(other.pod), sameSize)
		}
		if isNew {
			seen[of], of.role.examples = append(seen[of], e), append(of.role.examples, e)
		}
	}
	slices.SortStableFunc(roles, func(a, b *role) int { return cmp.Or(len(b.examples)-len(a.examples), cmp.Compare(a.name, b.name)) })
	return roles
}

func sameSize(a, b any) bool {
	return maps.Equal(amountsOf(get(a, "resources")), amountsOf(get(b, "resources")))
}

// kind is that of the example's workload, or empty.
func (e *example) kind() string {
	if e.workload == nil {
		return ""
	}
	return e.workload.GetKind()
}

// pod writes the entry of one role. owners has an example for each resource of the kind.
func (d *document) pod(r *role, owners []*example) fields {
	st := newSteps(d, newSample(r.examples, r.name))
	first := r.examples[0]
	entry := fields{{"name", r.name}}
	having := sets.New[*manifest.Object]()
	for _, e := range r.examples {
		having.Insert(e.owner)
	}
	passing := first.kind() == "Job" || first.kind() == "CronJob"
	if list := first.element.list; list != nil {
		each := st.use(fieldpath.Keys("object").Join(list)) + ".orValue([])"
		if first.element.key != "name" {
			each += ".transformList(i, e, merge(e, {'index': i}))"
		}
		entry.add("forEach", each)
	} else if len(having) < len(owners) {
		if at, when, settled := newSample(owners, r.name).condition(func(e *example) bool { return having.Has(e.owner) }); settled {
			st.use(at)
			entry.add("when", when)
		} else if !passing {
			passing = true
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
	st.learnContainers(func(e *example) (names []string) {
		for _, list := range format.ContainerLists {
			for _, c := range listAt(e.pod, "spec", list) {
				// One that the resource spells out with its image is the user's own.
				if name := textAt(c, "name"); st.passed[list] == nil || e.read(st.passed[list].Named(name).Key("image")) == nil {
					names = append(names, name)
				}
			}
		}
		return names
	})
	entry.add("patch", st.patch(template))
	st.unknown = append(st.unknown, "metadata.labels", "metadata.annotations")
	return st.finish(entry)
}

// findPassed finds the resource's lists of containers that end up in the pod, and returns
// the pod template that holds them, if one does.
func (st *steps) findPassed() (template fieldpath.Path) {
	for _, list := range format.ContainerLists {
		for _, at := range st.paths {
			if st.passed[list] != nil || !isContainerList(at) || slices.ContainsFunc(at, isElement) {
				continue
			}
			some := false
			if !slices.ContainsFunc(st.examples, func(e *example) bool {
				return slices.ContainsFunc(listAt(e.read(at)), func(c any) bool {
					_, in := e.container(textAt(c, "name"))
					some = true
					return in != list
				})
			}) && some {
				st.passed[list] = at
			}
		}
	}
	if at := st.passed["containers"]; len(at) > 2 && at[len(at)-1].Key == "containers" && at[len(at)-2].Key == "spec" && (len(at) > 3 || at[0].Key == "item") {
		template = at[:len(at)-2]
		st.passed["initContainers"] = template.Key("spec", "initContainers")
	}
	return template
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
				{"forEach", expression(at) + ".orValue([]).filter(c, has(c.name) && has(c.image))"}, {"name", "${each.name}"},
				{"resources", []any{fields{{"path", own + ".resources"}}}}, {"settings", []any{fields{{"under", own}}}},
			})
		}
	}
	if spec == nil {
		return nil
	}
	return fields{{"spec", spec}}
}
