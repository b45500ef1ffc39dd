package producer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer/expr"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/result"
)

// producers lists those that load. One that does not is reported where it is needed.
func (c *Catalogue) producers() []*producer {
	var all []*producer
	for _, e := range c.entries {
		if p, err := e.load(); err == nil {
			all = append(all, p)
		}
	}
	return all
}

// Kinds lists the kinds that own pods, and the other custom kinds that a
// producer looks up. Both are sorted.
func (c *Catalogue) Kinds() (owners, related []schema.GroupKind) {
	for _, p := range c.producers() {
		for _, kind := range p.Reads.Kinds {
			if c.byOwner[schema.GroupKind(kind)] == nil {
				related = append(related, schema.GroupKind(kind))
			}
		}
	}
	byName := func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) }
	slices.SortFunc(related, byName)
	return slices.SortedFunc(maps.Keys(c.byOwner), byName), slices.Compact(related)
}

// Operators lists the workloads of the operators and injectors in the set, cut
// down to what producers read. Of arguments and variables only those stay that
// the document names, since others may hold credentials.
func (c *Catalogue) Operators() []*manifest.Object {
	var order []*manifest.Object
	cut := map[*manifest.Object]map[string]any{}
	for _, p := range c.producers() {
		for _, in := range p.installs {
			if cut[in.object] == nil {
				order, cut[in.object] = append(order, in.object), in.outline()
			}
			r := p.Reads
			container := podSpecPath.Key("containers").Named(in.container.Name)
			kept, _ := container.Get(cut[in.object]) // by another producer of the same program
			cut[in.object] = container.Set(cut[in.object], expr.Merge(kept, in.named(r)))
			for _, field := range r.Fields {
				for _, at := range []fieldpath.Path{podSpecPath.Key(field), container.Key(field)} {
					if value, ok := at.Get(in.object.Object); ok {
						cut[in.object] = at.Set(cut[in.object], value)
					}
				}
			}
			mounted := in.mountedConfigMaps(r)
			for _, volume := range slices.Sorted(maps.Keys(mounted)) {
				cut[in.object] = podSpecPath.Key("volumes").Named(volume).Key("configMap", "name").Set(cut[in.object], mounted[volume])
			}
		}
	}
	operators := make([]*manifest.Object, len(order))
	for i, o := range order {
		operators[i] = manifest.New(cut[o], result.Origin{})
	}
	return operators
}

// ReadsConfigMap reports whether the producer of an operator in the set may
// look up a ConfigMap: one in the operator's namespace that the document names,
// or that it reaches through one of the operator's flags, variables or volumes.
func (c *Catalogue) ReadsConfigMap(configMap *manifest.Object) bool {
	name := configMap.GetName()
	for _, p := range c.producers() {
		for _, in := range p.installs {
			if in.object.GetNamespace() == configMap.GetNamespace() && (matches(p.Reads.ConfigMaps, name) || in.refersTo(name, p.Reads)) {
				return true
			}
		}
	}
	return false
}

func (in *install) refersTo(name string, r format.Reads) bool {
	settings := map[string]string{}
	for _, f := range in.flags() {
		settings[f.name] = f.value
	}
	for _, e := range in.container.Env {
		settings[e.Name] = e.Value
	}
	for setting, value := range settings {
		if r.ConfigMaps != nil && matches(slices.Concat(r.Flags, r.Env), setting) && strings.HasSuffix("/"+value, "/"+name) {
			return true
		}
	}
	return slices.Contains(slices.Collect(maps.Values(in.mountedConfigMaps(r))), name)
}

// mountedConfigMaps gives their names by volume, if the document reads volumes.
func (in *install) mountedConfigMaps(r format.Reads) map[string]string {
	mounted := map[string]string{}
	value, _ := podSpecPath.Key("volumes").Get(in.object.Object)
	volumes, _ := value.([]any)
	for _, volume := range volumes {
		if source, ok := fieldpath.Keys("configMap").Get(volume); ok && r.Volumes {
			mounted[textAt(volume, "name")] = textAt(source, "name")
		}
	}
	return mounted
}

func (in *install) outline() map[string]any {
	out := map[string]any{"apiVersion": in.object.GetAPIVersion(), "kind": in.object.GetKind()}
	for _, at := range []fieldpath.Path{
		fieldpath.Keys("metadata", "name"), fieldpath.Keys("metadata", "namespace"), fieldpath.Keys("metadata", "labels"),
		podSpecPath.Key("serviceAccountName"),
	} {
		if value, _ := at.Get(in.object.Object); value != nil {
			out = at.Set(out, value)
		}
	}
	return out
}

// named is the operator's container with only what the document names.
func (in *install) named(r format.Reads) map[string]any {
	var args, env []any
	for _, arg := range slices.Concat(in.container.Command, in.container.Args) {
		// A subcommand may tell two programs of one image apart.
		if word := arg[strings.LastIndex(arg, "/")+1:]; slices.Contains(r.Args, word) {
			args = append(args, word)
		}
	}
	for _, f := range in.flags() {
		if matches(r.Flags, f.name) {
			args = append(args, "--"+f.name+"="+f.value)
		}
	}
	for _, e := range in.container.Env {
		if e.ValueFrom == nil && matches(r.Env, e.Name) {
			env = append(env, map[string]any{"name": e.Name, "value": e.Value})
		}
	}
	container := map[string]any{"name": in.container.Name, "image": in.container.Image}
	for key, list := range map[string][]any{"args": args, "env": env} {
		if list != nil {
			container[key] = list
		}
	}
	return container
}
