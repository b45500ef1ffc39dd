package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// resources gives a container's layers. overlay is the resource's container that is laid over it, or nil.
func (st *steps) resources(s sample, at string, actual func(*example) amounts, overlay fieldpath.Path, name string) fields {
	z, ok := s.explainResources(actual)
	var overlaid []*example
	if overlay != nil {
		overlay = overlay.Key("resources")
		if !ok || !slices.Equal(overlay, z.path) {
			// An example with an overlay does not show what lies below that.
			overlaid = s.only(func(e *example) bool { return e.read(overlay) != nil }).examples
			z, ok = s.only(func(e *example) bool { return e.read(overlay) == nil }).explainResources(actual)
			ok = ok && len(overlaid) < len(s.examples)
		}
	}
	if !ok {
		z = st.unexplainedResources(s, actual, at+".resources")
	}
	setting := fields{}
	switch likely := st.likely("resources", s.name, st.mainContainer(name)); {
	case z.path != nil:
		st.use(z.path)
		st.doubtRenamed(s, z.path, name, at+".resources")
		setting.add("path", st.settingPath(z.path))
		// A pod that few examples have, as a Job, sizes its containers as the others do.
		if pattern := st.pattern(z.path); len(z.defaults) == 0 && !z.alwaysSet || st.undefaulted[pattern] && len(z.defaults) == 0 {
			st.undefaulted[pattern], z.unknown = true, nil
		}
		if fallback := amountsOf(st.schemaDefault(z.path)); len(z.defaults) == 0 && len(fallback) > 0 {
			z.defaults, z.replaces = fallback, true
		} else if z.alwaysSet && !st.undefaulted[st.pattern(z.path)] {
			st.unknownWhen("!"+st.anySet(z.path), at+".resources")
		}
	case len(z.paths) > 0:
		paths := map[string]any{}
		for key, path := range z.paths {
			st.use(path)
			paths[key.String()] = st.settingPath(path)
		}
		if setting.add("paths", paths); z.alwaysSet {
			st.unknownWhen("!("+st.anySet(slices.SortedFunc(maps.Values(z.paths), func(a, b fieldpath.Path) int { return cmp.Compare(a.String(), b.String()) })...)+")", at+".resources")
		}
	case likely != nil:
		setting, z.replaces = fields{{"path", st.settingPath(likely)}, {"note", likelyNote}}, len(z.defaults) > 0
	}
	for _, rival := range z.rivals {
		st.unknownWhen(st.expression(z.path)+" != "+st.use(rival), at+".resources")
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
			layer.add("when", st.expression(overlay)+".hasValue()")
		}
		layer.add("path", st.settingPath(overlay))
		switch byKey, whole := z.overlaidBy(overlay, overlaid, actual); {
		case !byKey && !whole:
			st.unknownWhen(st.anySet(overlay), at+".resources")
		case !byKey:
			layer.add("merge", format.ByBlock)
		case whole && z.path != nil:
			st.unknownWhen(st.anySet(overlay)+" && "+st.anySet(z.path), at+".resources")
			fallthrough
		case whole:
			st.doubtDefaults(z.defaults, overlay, at)
		}
		layers = append(layers, layer)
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

// overlaidBy tells which ways of laying resources over a sizing fit the examples that do so.
func (z sizing) overlaidBy(overlay fieldpath.Path, examples []*example, actual func(*example) amounts) (byKey, whole bool) {
	byKey, whole = true, true
	for _, e := range examples {
		stated, merged := amountsOf(e.read(overlay)), z.given(e)
		for key, amount := range z.defaults {
			if merged[key] == "" && (!z.replaces || len(z.given(e)) == 0) {
				merged[key] = amount
			}
		}
		maps.Copy(merged, stated)
		byKey, whole = byKey && maps.Equal(merged, actual(e)), whole && maps.Equal(stated, actual(e))
	}
	return byKey, whole
}

// doubtDefaults makes resources unknown where an overlay leaves out some default.
func (st *steps) doubtDefaults(defaults amounts, overlay fieldpath.Path, at string) {
	var stated []string
	for _, key := range quantity.Keys(defaults) {
		stated = append(stated, expression(fieldpath.Keys("r").Join(key.Path()[1:]))+".hasValue()")
	}
	if len(stated) > 0 {
		st.unknownWhen(st.expression(overlay)+".optMap(r, !("+strings.Join(stated, " && ")+")).orValue(false)", at+".resources")
	}
}

// mainContainer reports whether a container is the first regular one of its pod.
func (st *steps) mainContainer(name string) bool {
	e := st.examples[0]
	return slices.ContainsFunc(listAt(e.pod, "spec", "containers")[:min(1, len(listAt(e.pod, "spec", "containers")))], func(c any) bool {
		return slices.Contains(e.readings(textAt(c, "name")), name)
	})
}
