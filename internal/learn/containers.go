package learn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
)

// learnContainers adds an entry for each container that the program adds. namesIn lists those of an example.
func (st *steps) learnContainers(namesIn func(*example) []string) {
	reading := commonReading(st.examples, namesIn)
	// A container that takes another role in some pods gets an entry for each.
	type key struct{ template, list string }
	var order []key
	names := map[key]map[*example]string{}
	for _, e := range st.examples {
		for _, name := range namesIn(e) {
			_, list := e.container(name)
			k := key{reading(e, name), list}
			if name == e.owner.GetName() && !severalOwners(st.examples) {
				k.template = literal(name)
			}
			if names[k] == nil {
				order, names[k] = append(order, k), map[*example]string{}
			}
			names[k][e] = name
		}
	}
	for _, k := range order {
		st.containers = append(st.containers, st.container(k.template, names[k]))
	}
}

func (st *steps) container(name string, names map[*example]string) fields {
	has := func(e *example) bool { return names[e] != "" }
	s := st.only(has).about(name + " " + st.sample.name)
	of := func(key string) func(*example) any {
		return func(e *example) any {
			c, _ := e.container(names[e])
			return orNil(c[key])
		}
	}
	_, list := s.examples[0].container(names[s.examples[0]])
	at := fmt.Sprintf("spec.%s[%s]", list, name)
	if _, err := strconv.Atoi(name); err == nil || strings.Contains(name, "${") {
		at = fmt.Sprintf(`spec.%s[name="%s"]`, list, name)
	}
	entry := fields{{"name", name}}
	if list == "initContainers" && of("restartPolicy")(s.examples[0]) == "Always" {
		entry.add("role", "sidecar")
	} else if list == "initContainers" {
		entry.add("role", "init")
	}
	if len(s.examples) < len(st.examples) {
		when, unsure := st.condition(st.about(name), has)
		if entry.add("when", when); when == "" {
			unsure, st.unsettled = always, true
			st.assume(fmt.Sprintf("container %s is assumed to be there, though only some examples have it", name))
		}
		if unsure != "" {
			st.mayBeAbsent(unsure, at)
		}
	}
	st.placed = append(st.placed, at)
	// overlay is where the resource may lay a container of its own over this one.
	var overlay fieldpath.Path
	if st.passed[list] != nil && !strings.Contains(name, "${") {
		overlay = st.passed[list].Named(name)
	}
	var add fields
	var settings []any
	for _, key := range []string{"image", "imagePullPolicy", "securityContext"} {
		a, ok := s.explain(of(key), func(field string) bool { return strings.Contains(strings.ToLower(field), strings.ToLower(key)) })
		if key == "image" && a.path == nil {
			a.fallback, ok = s.image(of(key))
			st.approximate = append(st.approximate, at+".image")
		}
		switch {
		case key == "imagePullPolicy":
			if !ok || a.path == nil && a.fallback == "IfNotPresent" {
				continue
			}
		case !ok && key == "image":
			st.unknownWhen(always, at+"."+key)
		case !ok:
			a = st.unexplained(s, a, of(key), key, at+"."+key)
		case a.alwaysSet:
			if key == "image" {
				a.fallback = format.UnknownImage
			}
			st.unknownWhen("!"+st.expression(a.path)+".hasValue()", at+"."+key)
		}
		if setting := a.path; key == "securityContext" {
			if setting == nil && overlay != nil {
				setting = overlay.Key(key)
			}
			st.doubtMerging(s, a, setting, at+"."+key)
			st.doubtRenamed(s, a.path, name, at+"."+key)
			// An injector may copy the application's, which no example has.
			if own := fieldpath.Keys("object", "spec", "containers").Index(0).Key(key); IsWorkload(s.examples[0].owner) && a.fallback == nil && s.timesSet(own) == 0 {
				st.unknownWhen(st.anySet(own), at+"."+key)
			}
		}
		if add.add(key, st.template(a, key)); a.path != nil && key != "imagePullPolicy" {
			settings = append(settings, st.setting(key, a))
		}
	}
	for _, key := range []string{"livenessProbe", "readinessProbe", "startupProbe", "ports"} {
		value, ok := constant(s.examples, func(e *example) any { return outline(key, of(key)(e)) })
		if add.add(key, value); !ok {
			st.approximate = append(st.approximate, at+"."+key)
		}
	}
	entry.add("add", add)
	entry = append(entry, st.resources(s, at, func(e *example) amounts { return amountsOf(of("resources")(e)) }, overlay, name)...)
	entry.add("settings", settings)
	return entry
}

// image accounts for an image that copies no field. Only its tag may differ, and the newest is the one to expect.
func (s sample) image(value func(*example) any) (template string, ok bool) {
	newest := quantity.Text(value(slices.MaxFunc(s.examples, func(a, b *example) int {
		return cmp.Compare(padded(quantity.Text(value(a))), padded(quantity.Text(value(b))))
	})))
	repository, newestTag := format.SplitImage(newest)
	if slices.ContainsFunc(s.examples, func(e *example) bool {
		other, _ := format.SplitImage(quantity.Text(value(e)))
		return other != repository
	}) {
		return format.UnknownImage, false
	}
	tagOf := func(e *example) any {
		_, tag := format.SplitImage(quantity.Text(value(e)))
		return tag
	}
	if a, _ := s.explain(tagOf, regexp.MustCompile(`(?i)(version|tag)$`).MatchString); a.path != nil {
		return fmt.Sprintf("%s:${%s.orValue(%s)}", literal(repository), expression(a.path), quote(newestTag)), true
	}
	return literal(newest), true
}

var digits = regexp.MustCompile(`\d+`)

// padded makes the numbers in a text sort by their value.
func padded(text string) string {
	return digits.ReplaceAllStringFunc(text, func(number string) string { return fmt.Sprintf("%020s", number) })
}

// outline keeps of a probe its timing, without its command or address, and of ports those on the node.
func outline(key string, value any) any {
	if key == "ports" {
		return orNil(slices.DeleteFunc(slices.Clone(listAt(value)), func(port any) bool { return get(port, "hostPort") == nil }))
	}
	if value == nil {
		return nil
	}
	probe := map[string]any{}
	for name, field := range mapAt(value) {
		switch name {
		case "exec":
			probe[name] = map[string]any{"command": []any{key}}
		case "httpGet":
			probe[name] = map[string]any{"path": "/" + key, "port": get(field, "port")}
		case "tcpSocket", "grpc":
			probe[name] = map[string]any{"port": get(field, "port")}
		default:
			if field != map[string]any{"timeoutSeconds": int64(1), "periodSeconds": int64(10), "successThreshold": int64(1), "failureThreshold": int64(3)}[name] {
				probe[name] = field
			}
		}
	}
	return probe
}
