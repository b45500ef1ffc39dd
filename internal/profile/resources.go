package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/api/v1alpha1"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/quantity"
)

// Annotated reports whether a pod asks for resources by annotation.
func Annotated(pod map[string]any) bool {
	for name := range mapAt(pod, "metadata", "annotations") {
		if strings.HasPrefix(name, v1alpha1.ResourcesAnnotationPrefix) {
			return true
		}
	}
	return false
}

// asked reads the pod's resource annotations, by container.
func (t *tailor) asked(annotations map[string]any) map[string]amounts {
	out := map[string]amounts{}
	for _, name := range sortedKeys(annotations) {
		container, ours := strings.CutPrefix(name, v1alpha1.ResourcesAnnotationPrefix)
		if !ours {
			continue
		}
		text, isText := annotations[name].(string)
		var err error
		if out[container], err = parseAnnotation(text); err != nil {
			t.warn(ByAnnotation, "annotation %q is ignored: %v", name, err)
		} else if !isText {
			t.warn(ByAnnotation, "annotation %q is ignored: it is not text", name)
		}
	}
	return out
}

func (t *tailor) setResources() {
	annotations := mapAt(t.Pod, "metadata", "annotations")
	asked := t.asked(annotations)
	if len(t.profiles)+len(asked) == 0 {
		return
	}
	containers, filledIn := containersOf(t.Pod), limitRangeDefaults(annotations)
	for _, c := range containers {
		t.plan(c, t.claims(c, asked[c.name], filledIn[c.name]))
	}
	t.keepAdmissible(containers)

	// Each list is copied once, however many of its containers change.
	lists := map[string][]any{}
	for _, c := range containers {
		if len(c.plans) == 0 {
			continue
		}
		if lists[c.list] == nil {
			lists[c.list] = slices.Clone(listAt(t.Pod, "spec", c.list))
			t.set(fieldpath.Keys(c.list), lists[c.list])
		}
		lists[c.list][c.index] = t.carryOut(c)
	}
}

// plan gives a container a plan for each resource that is to change.
func (t *tailor) plan(c *container, claims map[quantity.Key]claim) {
	c.plans = map[corev1.ResourceName]plan{}
	for k, wish := range claims {
		if wish.by != "" {
			c.plans[k.Resource] = settle(k.Resource, claims[quantity.Request(k.Resource)], claims[quantity.Limit(k.Resource)])
		}
	}
	for _, name := range sortedKeys(c.plans) {
		p := c.plans[name]
		if c.unreadable[name] {
			t.leave(c, name, "what it has is not a quantity")
		} else if !t.writes(c, quantity.Request(name), p) && !t.writes(c, quantity.Limit(name), p) {
			delete(c.plans, name)
		}
	}
}

// leave gives up a container's plan for one resource.
func (t *tailor) leave(c *container, name corev1.ResourceName, why string) {
	if p, planned := c.plans[name]; planned {
		t.warn(p.by, "%s leaves the %s of container %q as it is: %s", p.by, name, c.name, why)
		delete(c.plans, name)
	}
}

func (p plan) claim(list string) claim {
	if list == quantity.Requests {
		return p.request
	}
	return p.limit
}

// writes reports whether a plan needs one key written or deleted.
func (t *tailor) writes(c *container, k quantity.Key, p plan) bool {
	wish := p.claim(k.List)
	has, present := c.has[k]
	switch {
	case wish.amount == nil && k.List == quantity.Requests && !t.opts.Template && has != nil && same(has, p.limit.amount):
		return false // the server would put it straight back
	case wish.amount == nil:
		return present && wish.by != ""
	case k.List == quantity.Requests && !present && same(wish.amount, p.limit.amount):
		// The limit implies it, so only a wish of its own spells it out.
		return wish.by != "" && p.moved != quantity.Requests && (overcommittable(k.Resource) || wish.strength >= p.limit.strength)
	}
	return !same(has, wish.amount)
}

// carryOut returns a container with its plans written.
func (t *tailor) carryOut(c *container) map[string]any {
	resources := map[string]any{}
	maps.Copy(resources, mapAt(c.raw, "resources"))
	for _, list := range []string{quantity.Requests, quantity.Limits} {
		if entries := mapAt(resources, list); entries != nil {
			resources[list] = maps.Clone(entries)
		}
	}
	field := fieldpath.Keys(c.list).Named(c.name).Key("resources").String()
	for _, name := range sortedKeys(c.plans) {
		p := c.plans[name]
		for _, list := range []string{quantity.Requests, quantity.Limits} {
			k := quantity.Key{List: list, Resource: name}
			if !t.writes(c, k, p) {
				continue
			}
			wish := p.claim(list)
			change := FieldChange{By: cmp.Or(wish.by, p.by), Field: field + "." + fieldpath.Keys(list, string(name)).String()}
			if has := c.has[k]; has != nil {
				change.From = spell(has)
			}
			entries := mapAt(resources, list)
			if wish.amount != nil {
				if change.To = spell(wish.amount); entries == nil {
					entries = map[string]any{}
				}
				entries[string(name)], resources[list] = change.To, entries
			} else if delete(entries, string(name)); len(entries) == 0 {
				delete(resources, list)
			}
			t.Changes = append(t.Changes, change)
			if p.moved == list {
				t.warn(p.by, "%s sets %s of container %q to %s, since a request cannot be above its limit", p.by, k, c.name, change.To)
			}
		}
	}
	out := maps.Clone(c.raw)
	out["resources"] = resources
	return out
}
