package learn

import (
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
)

// resources gives a container's layers. passed is the resource's list that is laid over the container, or nil.
func (st *steps) resources(s sample, at string, actual func(*example) amounts, passed fieldpath.Path, name string) fields {
	var overlay fieldpath.Path
	z, ok := s.explainResources(actual)
	if passed != nil && !strings.Contains(name, "${") {
		if overlay = passed.Named(name).Key("resources"); !ok {
			z, ok = s.only(func(e *example) bool { return e.read(overlay) == nil }).explainResources(actual)
		}
	}
	if !ok {
		st.unknown = append(st.unknown, at+".resources")
		z = sizing{defaults: actual(s.examples[0])}
	}
	setting := fields{}
	switch likely := st.likely("resources", s.name, st.mainContainer(name)); {
	case z.path != nil:
		st.use(z.path)
		setting.add("path", st.settingPath(z.path))
		// A pod that few examples have, as a Job, sizes its containers as the others do.
		if pattern := st.pattern(z.path); len(z.defaults)+len(z.unknown) == 0 || st.undefaulted[pattern] && len(z.defaults) == 0 {
			st.undefaulted[pattern], z.unknown = true, nil
		}
		if fallback := amountsOf(st.schemaDefault(z.path)); len(z.defaults) == 0 && len(fallback) > 0 {
			z.defaults, z.replaces = fallback, true
		}
	case len(z.paths) > 0:
		paths := map[string]any{}
		for key, path := range z.paths {
			st.use(path)
			paths[key.String()] = st.settingPath(path)
		}
		setting.add("paths", paths)
	case likely != nil:
		setting, z.replaces = fields{{"path", st.settingPath(likely)}, {"note", likelyNote}}, len(z.defaults) > 0
	}
	for _, rival := range z.rivals {
		st.unknownWhen(expression(z.path)+" != "+st.use(rival), at+".resources")
	}
	var layers []any
	if len(z.defaults) > 0 {
		layers = append(layers, fields{{"value", z.defaults.content()}})
	}
	if len(setting) > 0 {
		if z.replaces {
			setting.add("merge", format.ByBlock)
		}
		layers = append(layers, setting)
	}
	if overlay != nil && !slices.Equal(overlay, z.path) {
		var layer fields
		if len(setting) > 0 { // the weaker setting is the one to name, until this one is in use
			layer.add("when", expression(overlay)+".hasValue()")
		}
		layers = append(layers, append(layer, field{"path", st.settingPath(overlay)}))
	}
	var out fields
	var unknown []string
	for _, key := range z.unknown {
		unknown = append(unknown, key.String())
	}
	out.add("resources", layers)
	out.add("unknownDefaults", unknown)
	if len(setting) == 0 && overlay == nil {
		out.add("note", "no example shows a setting for it")
	}
	return out
}

// mainContainer reports whether a container is the first regular one of its pod.
func (st *steps) mainContainer(name string) bool {
	e := st.examples[0]
	return slices.ContainsFunc(listAt(e.pod, "spec", "containers")[:min(1, len(listAt(e.pod, "spec", "containers")))], func(c any) bool {
		return slices.Contains(e.readings(textAt(c, "name")), name)
	})
}
