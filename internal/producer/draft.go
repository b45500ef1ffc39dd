package producer

import (
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/result"
)

var (
	roles          = []string{string(result.Regular), string(result.Init), string(result.Sidecar)}
	containerLists = []string{"initContainers", "containers"}
)

// draft is a pod in the making.
type draft struct {
	*run
	said
	pod         map[string]any
	addedBy     map[string]string
	settings    Settings
	approximate []fieldpath.Path
}

func (r *run) draft(pod map[string]any) *draft {
	return &draft{run: r, pod: pod, addedBy: map[string]string{}, settings: Settings{
		run: r, containers: map[string]*stack{}, fields: map[Field]*layer{},
	}}
}

// copyTemplate starts from a pod template in the owner, which is then the
// setting for all that it holds.
func (d *draft) copyTemplate(from fieldpath.Path) {
	for _, part := range []fieldpath.Path{fieldpath.Keys("metadata", "labels"), fieldpath.Keys("metadata", "annotations")} {
		if value, _ := from.Join(part).Get(d.object); value != nil {
			d.pod = part.Set(d.pod, expr.WithoutNulls(value))
		}
	}
	d.settings.fields[Annotations] = d.ownLayer(from.Key("metadata", string(Annotations)))
	d.copySpec(from.Key("spec"))
}

// copySpec is copyTemplate for a pod's spec alone.
func (d *draft) copySpec(from fieldpath.Path) {
	if value, _ := from.Get(d.object); value != nil {
		d.pod = fieldpath.Keys("spec").Set(d.pod, expr.WithoutNulls(value))
	}
	for _, list := range containerLists {
		at := fieldpath.Keys("spec", list)
		containers := d.list(at)
		for i := range containers {
			name, _ := at.Index(i).Key("name").Get(d.pod)
			l := d.ownLayer(from.Key(list).Element(containers, i).Key("resources"))
			l.content, _ = l.slots[0].path.Get(d.object)
			d.settings.containers[fmt.Sprint(name)] = &stack{layers: []*layer{l}}
		}
	}
	for _, field := range placementFields {
		d.settings.fields[field] = d.ownLayer(from.Key(string(field)))
	}
}

func (d *draft) ownLayer(at fieldpath.Path) *layer {
	return &layer{merge: byKey, object: d.owner, root: d.object, slots: []slot{{path: at}}}
}

// change applies the template, the containers and the patch, then settles
// resources, so that layers have the last word on those.
func (d *draft) change(spec changeSpec, scope *expr.Scope) {
	d.merge(spec.Template, scope)
	var sizing []func()
	for _, c := range spec.Containers {
		for _, scope := range scope.With("pod", d.pod).Each(c.ForEach, "each") {
			if scope.True(c.When) {
				name := scope.Text(c.Name)
				d.container(c, name, scope)
				sizing = append(sizing, func() { d.size(c, name, scope.With("pod", d.pod)) })
			}
		}
	}
	d.merge(spec.Patch, scope)
	for _, text := range spec.Drop {
		d.pod = path(scope, text).Delete(d.pod)
	}
	for _, size := range sizing {
		size()
	}
	d.say(&d.said, scope.With("pod", d.pod), spec.Notes)
	for _, text := range spec.Approximate {
		d.approximate = append(d.approximate, path(scope, text))
	}
}

func (d *draft) merge(template any, scope *expr.Scope) {
	value := scope.With("pod", d.pod).Render(template)
	layers, ok := value.([]any)
	if !ok {
		layers = []any{value}
	}
	for _, layer := range layers {
		d.pod, _ = expr.Merge(d.pod, mapOf(layer, scope)).(map[string]any)
	}
}

func (d *draft) container(c containerSpec, name string, scope *expr.Scope) {
	at := d.find(name)
	if c.Add != nil {
		added := expr.Merge(mapOf(scope.Render(c.Add), scope), map[string]any{"name": name})
		if at != nil {
			own, _ := at.Get(d.pod)
			d.pod = at.Set(d.pod, expr.Merge(added, own))
		} else {
			d.insert(added, choose(scope, c.Role, roles...), choose(scope, c.Position, "last", "first"), scope)
			at, d.addedBy[name] = d.find(name), d.name
		}
	}
	if at == nil {
		return
	}
	lists := mapOf(scope.Render(c.Append), scope)
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		own, _ := at.Key(key).Get(d.pod)
		if all := slices.Concat(listOf(own, scope), listOf(lists[key], scope)); len(all) > 0 {
			d.pod = at.Key(key).Set(d.pod, all)
		}
	}
}

func (d *draft) insert(container any, role, position string, scope *expr.Scope) {
	at := fieldpath.Keys("spec", "initContainers")
	switch result.Role(role) {
	case result.Regular:
		at = fieldpath.Keys("spec", "containers")
	case result.Sidecar:
		container = expr.Merge(container, map[string]any{"restartPolicy": "Always"})
	default:
	}
	own, _ := at.Get(d.pod)
	if position == "first" {
		d.pod = at.Set(d.pod, slices.Concat([]any{container}, listOf(own, scope)))
	} else {
		d.pod = at.Set(d.pod, slices.Concat(listOf(own, scope), []any{container}))
	}
}

// size settles one container's resources and its setting.
func (d *draft) size(c containerSpec, name string, scope *expr.Scope) {
	at := d.find(name)
	if at == nil || (c.Resources == nil && d.settings.containers[name] != nil) || (c.Resources == nil && c.Add == nil && c.Note == "") {
		return
	}
	s := d.stack(c, scope)
	d.settings.containers[name] = s
	if c.Resources == nil {
		return
	}
	if resources := s.resolve(nil); resources != nil {
		d.pod = at.Key("resources").Set(d.pod, resources)
	} else {
		d.pod = at.Key("resources").Delete(d.pod)
	}
}

// find returns the path of a container, or nil.
func (d *draft) find(name string) fieldpath.Path {
	for _, list := range containerLists {
		at := fieldpath.Keys("spec", list).Named(name)
		if _, ok := at.Get(d.pod); ok {
			return at
		}
	}
	return nil
}

func (d *draft) list(at fieldpath.Path) []any {
	value, _ := at.Get(d.pod)
	list, _ := value.([]any)
	return list
}

func mapOf(value any, scope *expr.Scope) map[string]any {
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		scope.Fail(fmt.Errorf("found %s where a map is needed", manifest.Describe(value)))
	}
	return fields
}

func listOf(value any, scope *expr.Scope) []any {
	list, ok := value.([]any)
	if !ok && value != nil {
		scope.Fail(fmt.Errorf("found %s where a list is needed", manifest.Describe(value)))
	}
	return list
}
