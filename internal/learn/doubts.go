package learn

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
)

func bearingAt(at fieldpath.Path) string {
	key := at[len(at)-1].Key
	return format.BearingOf(key[strings.Index(key, "/")+1:])
}

// doubtUntried deals with the settings that other pods are seen to take, and that no example of this one sets.
func (st *steps) doubtUntried() {
	for _, pattern := range slices.Sorted(maps.Keys(st.used)) {
		at := st.used[pattern]
		if at[0].Key != "object" || st.read[at.String()] || st.timesSet(at) > 0 || st.isAnothers(at) {
			continue
		}
		switch on := bearingAt(at); on {
		case "tolerations", "nodeSelector", "affinity", "volumes":
			st.unknownWhen(st.anySet(at), "spec."+on)
		case "resources", "securityContext":
			for _, container := range st.placed {
				st.unknownWhen(st.anySet(at), container+"."+on)
			}
		}
	}
}

// isAnothers reports whether a field lies in a section of the resource that is not named after this pod.
func (st *steps) isAnothers(at fieldpath.Path) bool {
	return len(at) > 3 && bearingAt(at[:3]) == "" && likeness(at[2].Key, st.sample.name) == 0 && slices.ContainsFunc(st.roles, func(r *role) bool { return likeness(at[2].Key, r.name) > 0 })
}

// setElsewhere reports whether two resources with the same bearings got pods of another size or placement.
func (s sample) setElsewhere() bool {
	first := map[string]*example{}
	for _, e := range s.examples {
		key := fmt.Sprint(format.Bearings(e.owner.Object), e.element.name)
		other := first[key]
		if other == nil {
			first[key] = e
		} else if other.owner != e.owner && (!slices.EqualFunc(containersOf(e.pod), containersOf(other.pod), sameSize) ||
			slices.ContainsFunc(placementFields, func(field string) bool {
				return (orNil(get(e.pod, "spec", field)) == nil) != (orNil(get(other.pod, "spec", field)) == nil)
			})) {
			return true
		}
	}
	return false
}

// doubtAltered deals with the user's own containers, if the operator is seen to add to them.
func (st *steps) doubtAltered(added sets.Set[string]) {
	for _, list := range format.ContainerLists {
		for _, key := range []string{"resources", "securityContext"} {
			if at := st.passed[list]; at != nil && slices.ContainsFunc(st.examples, func(e *example) bool {
				return slices.ContainsFunc(listAt(e.read(at)), func(given any) bool {
					made, _ := e.container(textAt(given, "name"))
					return !added.Has(textAt(given, "name")) && !sameField(key, given, made)
				})
			}) {
				st.unknown = append(st.unknown, fmt.Sprintf("${%s.orValue([]).filter(c, has(c.name) && has(c.image)).map(c, 'spec.%s[' + c.name + '].%s')}", st.expression(at), list, key))
			}
		}
	}
}

// sameField compares a field of two containers, but for what the API server would fill in.
func sameField(key string, a, b any) bool {
	if key == "resources" {
		return maps.Equal(amountsOf(get(a, key)).defaulted(), amountsOf(get(b, key)).defaulted())
	}
	return reflect.DeepEqual(orNil(get(a, key)), orNil(get(b, key)))
}

// unexplained gives the value of a field that no account fits. Where the examples that say nothing
// about it agree, it is theirs, and unknown only for a resource that says something.
func (st *steps) unexplained(s sample, a account, value func(*example) any, key, path string) account {
	var related, switches []fieldpath.Path
	for _, at := range s.paths {
		switch on := bearingAt(at); {
		case s.timesSet(at) == 0 || on == "":
		case on == format.BearingOf(key):
			related = append(related, at)
		case on == format.OnContainers && !slices.ContainsFunc(s.examples, func(e *example) bool { return mapAt(e.read(at)) != nil || listAt(e.read(at)) != nil }):
			switches = append(switches, at)
		}
	}
	varies := func(at fieldpath.Path) bool {
		return slices.ContainsFunc(s.examples, func(e *example) bool { return !reflect.DeepEqual(e.read(at), s.examples[0].read(at)) })
	}
	related = slices.DeleteFunc(slices.Clone(related), func(at fieldpath.Path) bool {
		return !varies(at) || slices.ContainsFunc(at, func(step fieldpath.Step) bool { return step.Kind == fieldpath.ByIndex }) ||
			slices.ContainsFunc(related, func(outer fieldpath.Path) bool { return len(outer) < len(at) && at.HasPrefix(outer) })
	})
	related = append(related, slices.DeleteFunc(switches, func(at fieldpath.Path) bool { return !varies(at) })...)
	silent := s.only(func(e *example) bool {
		return !slices.ContainsFunc(related, func(at fieldpath.Path) bool { return e.read(at) != nil })
	})
	if fallback, ok := constant(silent.examples, value); ok && len(silent.examples) > 0 && len(related) <= maxTests {
		st.unknownWhen(st.anySet(related...), path)
		return account{fallback: fallback}
	}
	// One example's placement would only mislead a reader.
	if st.unknownWhen(always, path); slices.Contains(placementFields, key) {
		return account{}
	}
	return a
}

// unexplainedResources sizes a container that no account fits. If one fits all the examples but
// those that set some field, and two or more remain, it holds wherever that field is not set.
func (st *steps) unexplainedResources(s sample, actual func(*example) amounts, path string) (found sizing) {
	var culprits []fieldpath.Path
	for _, at := range s.paths {
		if on := bearingAt(at); on != "resources" && on != format.OnContainers || slices.ContainsFunc(at, isElement) || slices.ContainsFunc(culprits, at.HasPrefix) {
			continue
		}
		rest := s.only(func(e *example) bool {
			_, set := at.Get(e.given)
			return !set
		})
		if len(rest.examples) == len(s.examples) || !severalOwners(rest.examples) {
			continue
		}
		if z, ok := rest.explainResources(actual); ok {
			if culprits = append(culprits, at); len(culprits) == 1 {
				found = z
			}
		}
	}
	if len(culprits) == 0 || len(culprits) > maxTests {
		st.unknownWhen(always, path)
		return sizing{defaults: actual(s.examples[0])}
	}
	st.unknownWhen(st.anySet(culprits...), path)
	return found
}

// doubtRenamed deals with a copy from another container, which all examples give the same name, as the next resource may not.
func (st *steps) doubtRenamed(s sample, source fieldpath.Path, name, path string) {
	if i := slices.IndexFunc(source, func(step fieldpath.Step) bool { return step.Kind == fieldpath.ByName && step.Key != name }); i >= 0 && s.timesSet(source[:i+1]) == len(s.examples) {
		st.unknownWhen("!"+st.anySet(source[:i+1].Key("name")), path)
	}
}

// doubtMerging deals with a default of which the examples do not show whether a setting replaces it, or is merged into it.
func (st *steps) doubtMerging(s sample, a account, setting fieldpath.Path, path string) {
	fallback := mapAt(a.fallback)
	if setting == nil || fallback == nil || slices.Equal(setting, a.path) && slices.ContainsFunc(s.examples, func(e *example) bool {
		return e.read(setting) != nil && len(without(fallback, e.read(setting))) > 0
	}) {
		return
	}
	st.unknownWhen(st.expression(setting)+".optMap(c, !"+quoteAll(slices.Sorted(maps.Keys(fallback)))+".all(key, key in c)).orValue(false)", path)
}
