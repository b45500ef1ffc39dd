package profile

import (
	"maps"
	"reflect"
	"slices"

	"podtailor.dev/podtailor/internal/fieldpath"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

// MaxNodeTerms bounds a pod's required node affinity, whose terms multiply with
// each profile that narrows it.
const MaxNodeTerms = 256

// placement is what a profile adds to a pod's spec, as decoded JSON.
type placement struct {
	nodeSelector map[string]any
	nodeTerms    []any
	additions    []addition
}

// addition is entries for one list of the pod's spec.
type addition struct {
	keys    []string
	entries []any
	// same reports whether an entry that the pod has stands for one of these.
	same func(a, b any) bool
}

func placementOf(spec map[string]any) placement {
	p := placement{
		nodeSelector: mapAt(spec, "nodeSelector"),
		nodeTerms:    listAt(spec, "affinity", "nodeAffinity", required, "nodeSelectorTerms"),
	}
	add := func(same func(a, b any) bool, keys ...string) {
		if entries := listAt(spec, keys...); len(entries) > 0 {
			p.additions = append(p.additions, addition{keys, entries, same})
		}
	}
	add(sameToleration, "tolerations")
	add(equivalent, "affinity", "nodeAffinity", preferred)
	for _, kind := range []string{"podAffinity", "podAntiAffinity"} {
		add(equivalent, "affinity", kind, required)
		add(equivalent, "affinity", kind, preferred)
	}
	add(func(a, b any) bool { return agree(a, b, "topologyKey", "whenUnsatisfiable") }, "topologySpreadConstraints")
	return p
}

func (t *tailor) place(p *Profile) {
	for _, label := range sortedKeys(p.placement.nodeSelector) {
		at, by := fieldpath.Keys("nodeSelector", label), p.Ref.String()
		want, _ := p.placement.nodeSelector[label].(string)
		if has, present := mapAt(t.Pod, "spec", "nodeSelector")[label]; !present {
			t.set(at, want)
			t.Changes = append(t.Changes, FieldChange{By: by, Field: at.String(), To: want})
		} else if has != want {
			t.warn(by, "%s leaves %s as it is: the pod already has another value", by, at)
		}
	}
	t.narrow(p)
	for _, a := range p.placement.additions {
		list := listAt(mapAt(t.Pod, "spec"), a.keys...)
		if longer := withMissing(list, a.entries, a.same); len(longer) > len(list) {
			t.setList(p, fieldpath.Keys(a.keys...), longer)
		}
	}
}

func (t *tailor) setList(p *Profile, at fieldpath.Path, list []any) {
	t.set(at, list)
	t.Changes = append(t.Changes, FieldChange{By: p.Ref.String(), Field: at.String()})
}

func withMissing(list, entries []any, same func(a, b any) bool) []any {
	list = slices.Clip(list)
	for _, entry := range entries {
		if !slices.ContainsFunc(list, func(has any) bool { return same(has, entry) }) {
			list = append(list, entry)
		}
	}
	return list
}

// narrow requires the profile's node affinity on top of the pod's. Terms are
// alternatives, so appending one would widen the pod's choice and unpin a
// DaemonSet's pod. Instead each of its terms is joined with each of the profile's.
func (t *tailor) narrow(p *Profile) {
	if len(p.placement.nodeTerms) == 0 {
		return
	}
	keys := []string{"affinity", "nodeAffinity", required, "nodeSelectorTerms"}
	before, after := listAt(mapAt(t.Pod, "spec"), keys...), []any(nil)
	if len(before) == 0 {
		after = p.placement.nodeTerms
	}
	for _, term := range before {
		if after = append(after, narrowed(term, p.placement.nodeTerms)...); len(after) > max(MaxNodeTerms, len(before)) {
			t.warn(p.Ref.String(), "%s leaves the required node affinity as it is: it would pass the limit of %d terms", p.Ref, MaxNodeTerms)
			return
		}
	}
	if !reflect.DeepEqual(before, after) {
		t.setList(p, fieldpath.Keys(keys...), after)
	}
}

func narrowed(term any, alternatives []any) []any {
	own, _ := term.(map[string]any)
	if len(listAt(own, "matchExpressions"))+len(listAt(own, "matchFields")) == 0 {
		return []any{term} // it matches no node, and would with a requirement
	}
	var out []any
	for _, alternative := range alternatives {
		more, _ := alternative.(map[string]any)
		joined, grew := maps.Clone(own), false
		for _, list := range []string{"matchExpressions", "matchFields"} {
			if all := withMissing(listAt(own, list), listAt(more, list), equivalent); len(all) > len(listAt(own, list)) {
				joined[list], grew = all, true
			}
		}
		if !grew {
			return []any{term} // it already implies one alternative
		}
		out = append(out, joined)
	}
	return out
}

// sameToleration ignores tolerationSeconds, since a node acts on the first
// toleration that matches.
func sameToleration(a, b any) bool {
	exists := func(toleration any) bool {
		fields, _ := toleration.(map[string]any)
		return fields["operator"] == "Exists"
	}
	return agree(a, b, "key", "value", "effect") && exists(a) == exists(b)
}

func agree(a, b any, keys ...string) bool {
	x, _ := a.(map[string]any)
	y, _ := b.(map[string]any)
	return !slices.ContainsFunc(keys, func(key string) bool {
		first, _ := x[key].(string)
		second, _ := y[key].(string)
		return first != second
	})
}

// equivalent compares as the server stores: it drops empty lists and an empty
// matchLabels, but an empty selector is not the same as none.
func equivalent(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, ok := b.(map[string]any)
		covers := func(x, y map[string]any) bool {
			for key, value := range x {
				if _, shared := y[key]; !shared && !omitted(key, value) {
					return false
				}
			}
			return true
		}
		for key, value := range a {
			if theirs, shared := other[key]; shared && !equivalent(value, theirs) {
				return false
			}
		}
		return ok && covers(a, other) && covers(other, a)
	case []any:
		other, _ := b.([]any)
		return slices.EqualFunc(a, other, equivalent)
	}
	return reflect.DeepEqual(a, b)
}

func omitted(key string, value any) bool {
	list, isList := value.([]any)
	fields, _ := value.(map[string]any)
	return value == nil || isList && len(list) == 0 || key == "matchLabels" && len(fields) == 0
}
