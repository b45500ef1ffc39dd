package producer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
)

// doubtUnseen marks what a learnt producer cannot know of this pod: the fields that are never
// copied, and those that the object's bearings may change where no example had them so.
func (b *builder) doubtUnseen(bearings func() []format.Bearing) {
	if b.Evidence.Examples == 0 {
		return
	}
	// What is unknown about a container is of no account in a pod without it.
	b.unknown = slices.DeleteFunc(b.unknown, func(at fieldpath.Path) bool {
		_, present := at[:min(3, len(at))].Get(b.pod)
		return len(at) > 3 && at[2].Kind == fieldpath.ByName && !present
	})
	if b.owner != nil {
		b.standInForImages()
	}
	var containers []fieldpath.Path
	for _, list := range format.ContainerLists {
		for _, c := range b.list(fieldpath.Keys("spec", list)) {
			name := textAt(c, "name")
			at := fieldpath.Keys("spec", list).Named(name)
			if b.owner != nil || b.addedBy[name] != "" || b.injects(name) {
				containers = append(containers, at)
			}
			if b.addedBy[name] != "" {
				for _, field := range []string{"args", "command", "env", "ports", "volumeMounts"} {
					b.approximate = append(b.approximate, at.Key(field))
				}
			}
		}
	}
	var unseen []string
	for _, f := range b.unseen(bearings()) {
		if !slices.ContainsFunc(unseen, func(outer string) bool { return strings.HasPrefix(f.Pattern+".", outer+".") }) {
			unseen = append(unseen, f.Pattern)
		}
		switch f.On {
		case format.OnContainers:
			b.doubt(containers, "resources", "securityContext")
		case "resources", "image", "securityContext":
			b.doubt(containers, f.On)
		default:
			b.doubt([]fieldpath.Path{fieldpath.Keys("spec")}, f.On)
		}
	}
	if len(unseen) > 0 {
		b.assumptions = append(b.assumptions, noExample(b.name, unseen...))
	}
}

// standInForImages keeps a pod valid whose image, or whole template, the operator may take from elsewhere.
func (b *builder) standInForImages() {
	if at := fieldpath.Keys("spec", "containers"); len(b.list(at)) == 0 {
		b.pod = at.Set(b.pod, []any{map[string]any{"name": "unknown"}})
	}
	for _, list := range format.ContainerLists {
		for i, c := range b.list(fieldpath.Keys("spec", list)) {
			if textAt(c, "image") == "" {
				b.pod = fieldpath.Keys("spec", list).Index(i).Key("image").Set(b.pod, format.UnknownImage)
				b.doubt([]fieldpath.Path{fieldpath.Keys("spec", list).Named(textAt(c, "name"))}, "image", "resources", "securityContext")
				b.findings = append(b.findings, b.finding(result.Undecided, nil, fmt.Sprintf("container %s has no image, and no example of %s shows what happens then", textAt(c, "name"), b.name)))
			}
		}
	}
}

func noExample(producer string, patterns ...string) string {
	return fmt.Sprintf("no example of %s has %s as this one does", producer, strings.Join(patterns, ", "))
}

func (b *builder) doubt(holders []fieldpath.Path, fields ...string) {
	for _, holder := range holders {
		for _, field := range fields {
			if at := holder.Key(field); !slices.ContainsFunc(b.unknown, at.HasPrefix) {
				b.unknown = append(b.unknown, at)
			}
		}
	}
}

// unseen keeps the bearings that the evidence does not cover, and adds those that only the examples have.
func (p *producer) unseen(bearings []format.Bearing) []format.Bearing {
	for _, pattern := range slices.Sorted(maps.Keys(p.Evidence.Values)) {
		if !strings.Contains(pattern, "[") && !slices.ContainsFunc(bearings, func(f format.Bearing) bool { return f.Pattern == pattern }) {
			on := format.BearingOf(pattern[strings.LastIndexAny(pattern, "./")+1:])
			if on == "" {
				on = format.OnContainers
			}
			bearings = append(bearings, format.Bearing{Pattern: pattern, Value: "", On: on})
		}
	}
	return slices.DeleteFunc(bearings, func(f format.Bearing) bool {
		if values, listed := p.Evidence.Values[f.Pattern]; listed {
			return slices.Contains(values, quantity.Text(f.Value))
		}
		return matches(p.Evidence.Fields, f.Pattern)
	})
}

// injects reports whether an injector adds a container of that name to some pods.
func (p *producer) injects(name string) bool {
	return slices.ContainsFunc(p.Inject, func(entry format.Steps) bool {
		return slices.ContainsFunc(entry.Containers, func(c format.Container) bool { return c.Add != nil && c.Name == name })
	})
}

// ownContainers lists those of a pod that bear the name of an injected one.
func (p *producer) ownContainers(pod map[string]any) (names []string) {
	for _, list := range format.ContainerLists {
		value, _ := fieldpath.Keys("spec", list).Get(pod)
		containers, _ := value.([]any)
		for _, c := range containers {
			if name := textAt(c, "name"); p.injects(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// bearings lists what may change the containers that a learnt injector gives a pod.
func (in Injector) bearings(p *producer, pod map[string]any, namespace request.Namespace) []format.Bearing {
	found := in.entry.head.Evidence.Domains.Bearings(pod, namespace)
	for _, name := range p.ownContainers(pod) {
		found = append(found, format.Bearing{Pattern: "its own container " + name, On: format.OnContainers})
	}
	if sizer := in.sizers[namespace.Name]; sizer != nil {
		found = append(found, format.Bearing{Pattern: sizer.Ref().String(), On: "resources"})
	}
	return found
}

// leftAlone is the answer for a pod that the injector is not predicted to change. A pod that
// seems to ask for a learnt one in a way that no example did may get its containers all the same.
func (in Injector) leftAlone(pod map[string]any, namespace request.Namespace) Injection {
	var asking []string
	for _, m := range in.entry.head.Evidence.Domains.Bearings(pod, namespace) {
		switch {
		case !format.Asks(m.Pattern):
		case !format.IsOff(quantity.Text(m.Value)):
			asking = append(asking, m.Pattern)
		case len(asking) == 0: // the pod's own come first
			return Injection{}
		}
	}
	if len(asking) == 0 {
		return Injection{}
	}
	p, err := in.entry.load()
	if err != nil || len(p.Inject) == 0 || len(p.Inject[0].Containers) == 0 || len(p.ownContainers(pod)) > 0 {
		return Injection{}
	}
	at := fieldpath.Keys("spec", "containers").Named(p.Inject[0].Containers[0].Name)
	return Injection{Assumptions: []string{noExample(in.Name, asking...)}, Unknown: []fieldpath.Path{at.Key("resources"), at.Key("securityContext")}}
}
