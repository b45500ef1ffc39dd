// Package profiletest generates pods and profiles, for the tests that hold
// Apply to its promises offline and against a real server. Amounts come from
// short lists, so that pods, profiles and bounds often meet.
package profiletest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"podtailor.dev/podtailor/api/v1alpha1"
)

type object = map[string]any

// Generator draws from a seeded source.
type Generator struct{ *rand.Rand }

// New returns the generator for a seed.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// resources lists amounts in ascending order. The first two are the common ones.
var resources = []struct {
	name    string
	amounts []string
}{
	{"cpu", []string{"10m", "0.1", "250m", "1000m", "1", "3"}},
	{"memory", []string{"16Mi", "64Mi", "128M", "1024Mi", "1Gi", "3Gi"}},
	{"example.com/gpu", []string{"1", "2"}},
	{"hugepages-2Mi", []string{"2Mi", "8Mi"}},
}

// amounts draws valid keys such as limits.cpu, with their quantities.
func (g Generator) amounts() map[string]string {
	out := map[string]string{}
	for i, r := range resources {
		low, high := g.IntN(len(r.amounts)), g.IntN(len(r.amounts))
		switch {
		case i < 2:
			if g.oneIn(2) {
				out["requests."+r.name] = r.amounts[min(low, high)]
			}
			if g.oneIn(2) {
				out["limits."+r.name] = r.amounts[max(low, high)]
			}
		case g.oneIn(8):
			out["limits."+r.name] = r.amounts[low]
		}
	}
	return out
}

func nested(amounts map[string]string) object {
	out := object{}
	for key, amount := range amounts {
		list, name, _ := strings.Cut(key, ".")
		if out[list] == nil {
			out[list] = object{}
		}
		if entries, ok := out[list].(object); ok {
			entries[name] = amount
		}
	}
	return out
}

func (g Generator) removals(kept map[string]string) []any {
	var out []any
	for _, r := range resources {
		for _, key := range []string{"requests." + r.name, "limits." + r.name} {
			if _, isKept := kept[key]; !isKept && g.oneIn(6) {
				out = append(out, key)
			}
		}
	}
	return out
}

func (g Generator) container(name string) object {
	amounts := g.amounts()
	if _, ok := amounts["limits.hugepages-2Mi"]; ok {
		amounts["requests.cpu"] = "10m"
	}
	return object{"name": name, "image": "example.com/app:1", "resources": nested(amounts)}
}

// Pod draws a pod that is valid, unless its pod-level resources are too small.
func (g Generator) Pod(namespace, name string) map[string]any {
	spec := object{"containers": []any{g.container("app"), g.container("proxy")}[:1+g.IntN(2)]}
	if g.oneIn(2) {
		sidecar := g.container("app-log")
		sidecar["restartPolicy"] = "Always"
		spec["initContainers"] = []any{g.container("setup"), sidecar}[:1+g.IntN(2)]
	}
	if g.oneIn(8) {
		spec["resources"] = object{pick(g, "requests", "limits"): object{"cpu": "4", "memory": "4Gi"}}
	}
	g.place(spec)
	metadata := object{"namespace": namespace, "name": name, "labels": object{"tier": pick(g, "web", "batch")}}
	if g.oneIn(3) {
		amounts := g.amounts()
		var entries []string
		for _, key := range slices.Sorted(maps.Keys(amounts)) {
			entries = append(entries, key+"="+amounts[key])
		}
		for _, key := range g.removals(amounts) {
			entries = append(entries, fmt.Sprint(key, "-"))
		}
		metadata["annotations"] = object{v1alpha1.ResourcesAnnotationPrefix + pick(g, "app", "setup"): strings.Join(entries, ",")}
	}
	return object{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
}

// Profile draws a valid profile of either kind for one namespace.
func (g Generator) Profile(namespace, name string) map[string]any {
	var rules []any
	for range 1 + g.IntN(2) {
		rule, forced := object{"name": pick(g, "*", "*", "app", "app*", "setup"), "default": nested(g.amounts())}, map[string]string{}
		if g.oneIn(2) {
			forced = g.amounts()
			rule["override"] = nested(forced)
		}
		if removals := g.removals(forced); len(removals) > 0 {
			rule["remove"] = removals
		}
		if g.oneIn(4) {
			rule["roles"] = []any{pick(g, "init", "sidecar", "regular")}
		}
		rules = append(rules, rule)
	}
	spec := object{"priority": int64(g.IntN(2)), "containers": rules}
	if g.oneIn(3) {
		spec["podSelector"] = object{"matchLabels": object{"tier": "web"}}
	}
	g.place(spec)
	out := object{"apiVersion": v1alpha1.APIVersion, "kind": v1alpha1.PodProfileKind, "metadata": object{"namespace": namespace, "name": name}, "spec": spec}
	if g.oneIn(2) {
		out["kind"], out["metadata"] = v1alpha1.ClusterPodProfileKind, object{"name": namespace + "-" + name}
		spec["namespaceSelector"] = object{"matchLabels": object{"kubernetes.io/metadata.name": namespace}}
	}
	return out
}

// LimitRange draws a LimitRange with defaults, and perhaps bounds.
func (g Generator) LimitRange(namespace string) map[string]any {
	item := object{"type": "Container", "default": object{"cpu": "1", "memory": "1Gi"}, "defaultRequest": object{"cpu": "250m", "memory": "128M"}}
	if g.oneIn(2) {
		item["min"], item["max"] = object{"memory": "64Mi"}, object{"cpu": "2"}
	}
	if g.oneIn(4) {
		item["maxLimitRequestRatio"] = object{"cpu": "10"}
	}
	items := []any{item, object{"type": "Pod", "max": object{"memory": "4Gi"}}}[:1+g.IntN(2)]
	return object{"apiVersion": "v1", "kind": "LimitRange", "metadata": object{"namespace": namespace, "name": "bounds"}, "spec": object{"limits": items}}
}

// place draws the fields that a pod's spec and a profile's have alike.
func (g Generator) place(spec object) {
	if g.oneIn(3) {
		spec["tolerations"] = []any{object{"key": pick(g, "gpu", "spot"), "operator": pick(g, "Exists", "Equal"), "effect": "NoSchedule"}}
	}
	if g.oneIn(4) {
		spec["nodeSelector"] = object{pick(g, "pool", "example.com/zone"): pick(g, "a", "b")}
	}
	peers := object{"topologyKey": pick(g, "zone", "rack"), "labelSelector": object{"matchLabels": object{"team": "shop"}}}
	if g.oneIn(2) {
		peers["matchLabelKeys"] = []any{"tier"}
	}
	if g.oneIn(3) {
		term := func() any {
			return object{"matchExpressions": []any{object{"key": pick(g, "pool", "arch"), "operator": pick(g, "In", "NotIn"), "values": []any{"a"}}}}
		}
		affinity := object{"nodeAffinity": object{
			"requiredDuringSchedulingIgnoredDuringExecution":  object{"nodeSelectorTerms": []any{term(), term()}[:1+g.IntN(2)]},
			"preferredDuringSchedulingIgnoredDuringExecution": []any{object{"weight": int64(10), "preference": term()}},
		}}
		affinity[pick(g, "podAffinity", "podAntiAffinity")] = object{"requiredDuringSchedulingIgnoredDuringExecution": []any{maps.Clone(peers)}}
		spec["affinity"] = affinity
	}
	if g.oneIn(4) {
		peers["maxSkew"], peers["whenUnsatisfiable"] = int64(1+g.IntN(2)), "ScheduleAnyway"
		spec["topologySpreadConstraints"] = []any{peers}
	}
}
