package learn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/producer/format"
	"podtailor.dev/podtailor/internal/quantity"
	"podtailor.dev/podtailor/internal/result"
)

// amounts are a container's resources, in their canonical spelling.
type amounts map[quantity.Key]string

func amountsOf(resources any) amounts {
	out := amounts{}
	for _, list := range format.ResourceLists {
		for name, value := range mapAt(resources, list) {
			if key, ok := quantity.ParseKey(list + "." + name); ok {
				out.put(key, value)
			}
		}
	}
	return out
}

func (a amounts) put(key quantity.Key, value any) {
	if q, err := quantity.Parse(value); err == nil && value != nil {
		a[key] = q.String()
	}
}

// defaulted lets each limit stand in for a missing request.
func (a amounts) defaulted() amounts {
	out := maps.Clone(a)
	for key, amount := range a {
		if request := quantity.Request(key.Resource); a[request] == "" {
			out[request] = amount
		}
	}
	return out
}

func (a amounts) content() (resources map[string]any) {
	for key, amount := range a {
		resources = key.Path()[1:].Set(resources, amount)
	}
	return resources
}

// sizing is an account of a container's resources.
type sizing struct {
	// path holds requests and limits, or else paths holds a field for each key.
	path  fieldpath.Path
	paths map[quantity.Key]fieldpath.Path
	// defaults stand where the setting is silent. With replaces, it discards them all.
	defaults amounts
	replaces bool
	// alwaysSet says that no example shows what stands without any setting.
	alwaysSet bool
	// unknown lists the keys of which no example shows whether they have a default.
	unknown []quantity.Key
	// rivals are other paths that fit as well.
	rivals []fieldpath.Path
}

func (z sizing) given(e *example) amounts {
	if z.path != nil {
		return amountsOf(e.read(z.path))
	}
	out := amounts{}
	for key, at := range z.paths {
		out.put(key, e.read(at))
	}
	return out
}

// explainResources tries a whole field, then a field for each key, then a constant.
func (s sample) explainResources(actual func(*example) amounts) (sizing, bool) {
	var best *sizing
	for _, at := range s.paths {
		z := sizing{path: at}
		if !slices.ContainsFunc(s.examples, func(e *example) bool { return len(z.given(e)) > 0 }) || !s.fits(&z, actual) {
			continue
		}
		if best == nil || s.timesSet(at) > s.timesSet(best.path) && len(best.defaults) > 0 {
			best = &z
		} else if !slices.ContainsFunc(at, isElement) && likeness(at.String(), s.name) == likeness(best.path.String(), s.name) {
			best.rivals = append(best.rivals, at)
		}
	}
	if best != nil {
		return *best, true
	}
	z := sizing{paths: map[quantity.Key]fieldpath.Path{}}
	for _, e := range s.examples {
		for key := range actual(e) {
			if _, tried := z.paths[key]; !tried {
				z.paths[key] = s.sourceOf(key, actual)
			}
		}
	}
	maps.DeleteFunc(z.paths, func(_ quantity.Key, at fieldpath.Path) bool { return at == nil })
	return z, s.fits(&z, actual)
}

// sourceOf finds the field that one amount copies wherever it is set.
func (s sample) sourceOf(key quantity.Key, actual func(*example) amounts) (found fieldpath.Path) {
	word := map[string]string{"cpu": "cpu|core", "memory": "mem", "ephemeral-storage": "ephemeral"}[string(key.Resource)]
	named := regexp.MustCompile("(?i)" + cmp.Or(word, regexp.QuoteMeta(string(key.Resource))))
	for _, at := range s.paths {
		if !named.MatchString(at[len(at)-1].Key) {
			continue
		}
		z, set := sizing{paths: map[quantity.Key]fieldpath.Path{key: at}}, false
		differs := slices.ContainsFunc(s.examples, func(e *example) bool {
			amount, ok := z.given(e)[key]
			set = set || ok
			return ok && amount != actual(e)[key]
		})
		isLimit := strings.Contains(strings.ToLower(at.String()), "lim")
		if set && !differs && (found == nil || isLimit == (key.List == quantity.Limits)) {
			if found = at; isLimit == (key.List == quantity.Limits) {
				break
			}
		}
	}
	return found
}

// fits works out the defaults with which a setting gives every example its resources.
func (s sample) fits(z *sizing, actual func(*example) amounts) bool {
	// rest holds what each example has beyond its setting.
	var unset, set []amounts
	keys, silent := sets.New[quantity.Key](), map[quantity.Key][]string{}
	rests := map[*example]amounts{}
	for _, e := range s.examples {
		given, rest := z.given(e), maps.Clone(actual(e))
		for key, amount := range given {
			if rest[key] != amount {
				return false
			}
			keys.Insert(key)
			delete(rest, key)
			// The API server gives a pod its limit as a missing request.
			if request := quantity.Request(key.Resource); e.workload == nil && key.List == quantity.Limits && rest[request] == amount && given[request] == "" {
				delete(rest, request)
			}
		}
		if rests[e] = rest; len(given) == 0 {
			unset = append(unset, rest)
		} else {
			set = append(set, rest)
		}
		keys.Insert(quantity.Keys(rest)...)
	}
	if slices.ContainsFunc(unset, func(a amounts) bool { return !maps.Equal(a, unset[0]) }) {
		return false
	}
	keeps := slices.ContainsFunc(set, func(rest amounts) bool { return len(rest) > 0 })
	discards := false
	z.defaults, z.unknown = amounts{}, nil
	for _, e := range s.examples {
		given := z.given(e)
		for key := range keys {
			if _, stated := given[key]; !stated {
				silent[key] = append(silent[key], rests[e][key])
				discards = discards || len(given) > 0 && len(unset) > 0 && unset[0][key] != "" && rests[e][key] == ""
			}
		}
	}
	for _, key := range quantity.Keys(keys) {
		values := result.Distinct(silent[key])
		switch {
		case len(values) > 1 && keeps:
			return false
		case len(values) == 0:
			z.unknown = append(z.unknown, key)
		case slices.Max(values) != "":
			z.defaults[key] = slices.Max(values)
			if len(set) > 0 && !keeps && !discards { // every example that sets anything sets this too
				z.unknown = append(z.unknown, key)
			}
		}
	}
	z.alwaysSet = len(unset) == 0
	z.replaces = !keeps && len(set) > 0 && len(z.defaults) > 0
	return true
}
