package producer

import (
	"fmt"
	"maps"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/producer/settings"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// builder builds one pod.
type builder struct {
	*evaluation
	remarks
	pod                  map[string]any
	addedBy              map[string]string
	settings             settings.Settings
	approximate, unknown []fieldpath.Path
}

func (ev *evaluation) newBuilder(pod map[string]any) *builder {
	return &builder{evaluation: ev, pod: pod, addedBy: map[string]string{}, settings: settings.New(settings.Source{
		Title: ev.Title, Owner: ev.owner, Content: ev.object, Known: ev.catalogue.set, Scope: ev.scope,
		Operator: ev.operator.object, Env: ev.operator.envPath, Flag: ev.operator.flagPath,
	})}
}

// copyTemplate starts from a pod template in the owner, which is then the
// setting for all that it holds.
func (b *builder) copyTemplate(from fieldpath.Path) {
	for _, part := range []fieldpath.Path{fieldpath.Keys("metadata", "labels"), fieldpath.Keys("metadata", "annotations")} {
		if value, _ := from.Join(part).Get(b.object); value != nil {
			b.pod = part.Set(b.pod, expr.WithoutNulls(value))
		}
	}
	b.settings.AddCopy("", fieldpath.Keys("metadata"), from.Key("metadata"))
	b.copySpec(from.Key("spec"))
}

// copySpec is copyTemplate for a pod's spec alone.
func (b *builder) copySpec(from fieldpath.Path) {
	if value, _ := from.Get(b.object); value != nil {
		b.pod = fieldpath.Keys("spec").Set(b.pod, expr.WithoutNulls(value))
	}
	for _, list := range format.ContainerLists {
		at := fieldpath.Keys("spec", list)
		containers := b.list(at)
		for i := range containers {
			name, _ := at.Index(i).Key("name").Get(b.pod)
			b.settings.AddCopy(fmt.Sprint(name), nil, from.Key(list).Element(containers, i))
		}
	}
	b.settings.AddCopy("", fieldpath.Keys("spec"), from)
}

// apply adds the template, the containers and the patch, then settles
// resources, so that layers have the last word on those.
func (b *builder) apply(spec format.Steps, scope *expr.Scope) {
	b.pod = b.merged(b.pod, spec.Template, scope)
	var sizing []func()
	for _, c := range spec.Containers {
		for _, scope := range scope.With("pod", b.pod).Each(c.ForEach, "each") {
			if scope.True(c.When) {
				name := scope.Text(c.Name)
				b.container(c, name, scope)
				sizing = append(sizing, func() { b.size(c, name, scope.With("pod", b.pod)) })
			}
		}
	}
	b.pod = b.merged(b.pod, spec.Patch, scope)
	for _, at := range scope.Paths(spec.Drop) {
		b.pod = at.Delete(b.pod)
	}
	for _, size := range sizing {
		size()
	}
	b.settings.AddFields("", spec.Settings, scope)
	b.addNotes(&b.remarks, scope.With("pod", b.pod), spec.Notes)
	b.approximate = append(b.approximate, scope.Paths(spec.Approximate)...)
	b.unknown = append(b.unknown, scope.With("pod", b.pod).Paths(spec.Unknown)...)
}

// merged lays a template, or a list of them, over an object.
func (b *builder) merged(object map[string]any, template any, scope *expr.Scope) map[string]any {
	value := scope.With("pod", b.pod).Render(template)
	layers, ok := value.([]any)
	if !ok {
		layers = []any{value}
	}
	for _, layer := range layers {
		object, _ = expr.Merge(object, scope.Map(layer)).(map[string]any)
	}
	return object
}

func (b *builder) container(c format.Container, name string, scope *expr.Scope) {
	at := b.find(name)
	if c.Add != nil {
		added := expr.Merge(scope.Map(scope.Render(c.Add)), map[string]any{"name": name})
		if at != nil {
			own, _ := at.Get(b.pod)
			b.pod = at.Set(b.pod, expr.Merge(added, own))
		} else {
			b.insert(added, scope.OneOf(c.Role, format.Roles...), scope.OneOf(c.Position, "last", "first"), scope)
			at, b.addedBy[name] = b.find(name), b.name
		}
	}
	if at == nil {
		return
	}
	lists := scope.Map(scope.Render(c.Append))
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		own, _ := at.Key(key).Get(b.pod)
		if all := slices.Concat(scope.List(own), scope.List(lists[key])); len(all) > 0 {
			b.pod = at.Key(key).Set(b.pod, all)
		}
	}
}

func (b *builder) insert(container any, role, position string, scope *expr.Scope) {
	at := fieldpath.Keys("spec", "initContainers")
	switch result.Role(role) {
	case result.Regular:
		at = fieldpath.Keys("spec", "containers")
	case result.Sidecar:
		container = expr.Merge(container, map[string]any{"restartPolicy": "Always"})
	default:
	}
	own, _ := at.Get(b.pod)
	if position == "first" {
		b.pod = at.Set(b.pod, slices.Concat([]any{container}, scope.List(own)))
	} else {
		b.pod = at.Set(b.pod, slices.Concat(scope.List(own), []any{container}))
	}
}

// size settles one container's resources, and records its settings.
func (b *builder) size(c format.Container, name string, scope *expr.Scope) {
	at := b.find(name)
	if at == nil {
		return
	}
	b.settings.AddFields(name, c.Settings, scope)
	if resources := b.settings.AddResources(name, c, scope); resources != nil {
		b.pod = at.Key("resources").Set(b.pod, resources)
	} else if c.Resources != nil {
		b.pod = at.Key("resources").Delete(b.pod)
	}
	for _, text := range c.UnknownDefaults {
		key, _ := quantity.ParseKey(text) // validated
		if _, given := at.Join(key.Path()).Get(b.pod); !given {
			b.unknown = append(b.unknown, at.Join(key.Path()))
			// A limit stands in for a missing request.
			if request := at.Join(quantity.Request(key.Resource).Path()); key.List == quantity.Limits {
				if _, given := request.Get(b.pod); !given {
					b.unknown = append(b.unknown, request)
				}
			}
		}
	}
}

// find returns the path of a container, or nil.
func (b *builder) find(name string) fieldpath.Path {
	for _, list := range format.ContainerLists {
		at := fieldpath.Keys("spec", list).Named(name)
		if _, ok := at.Get(b.pod); ok {
			return at
		}
	}
	return nil
}

func (b *builder) list(at fieldpath.Path) []any {
	value, _ := at.Get(b.pod)
	list, _ := value.([]any)
	return list
}
