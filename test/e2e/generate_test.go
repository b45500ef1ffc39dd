package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// tree is a generated object, or a part of one.
type tree = map[string]any

// generator draws pods and rules. One seed always gives the same ones.
type generator struct{ *rand.Rand }

func (g generator) percent(n int) bool { return g.IntN(100) < n }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// maybe sets a key in n of 100 cases.
func (g generator) maybe(n int, into tree, key string, value any) {
	if g.percent(n) {
		into[key] = value
	}
}

// amounts returns the steps of a resource, rising, each in the ways to spell it.
func amounts(resource string) [][]any {
	switch resource {
	case "cpu":
		return [][]any{
			{0, "0m", "0.0004", "1m"}, {"50m", 0.05, "5e-2"}, {"100m", ".1", "100000u"}, {"250m", 0.25, "0.250"},
			{"500m", 0.5, "+0.5"}, {1, "1000m", "1.0", "1e0"}, {"1500m", 1.5}, {2, "2000m"}, {3, "0.003k"}, {6, "6"},
		}
	case "memory":
		return [][]any{
			{"0", "100m", "1Ki"}, {"32Mi", 33554432}, {"64Mi", "65536Ki", "0.0625Gi"}, {"128M", "128e6", 128000000},
			{"256Mi", "0.25Gi"}, {"512Mi", ".5Gi"}, {"1G", "1e9"}, {"1Gi", "1024Mi"}, {"1.5Gi", "1536Mi"}, {"6Gi", "6144Mi"},
		}
	}
	return [][]any{{"1Mi"}, {"10Mi"}, {"50M"}, {"100Mi"}, {"200Mi"}, {"500Mi"}, {"1Gi", "1024Mi"}, {"2G"}, {"4Gi"}, {"20Gi"}}
}

// amount spells one step of a resource.
func (g generator) amount(resource string, step int) any {
	steps := amounts(resource)
	return oneOf(g, steps[min(max(step, 0), len(steps)-1)]...)
}

// resources draws requests and limits from the step base upwards. Few of them
// are invalid, so that most pods get to the later stages.
func (g generator) resources(base int, names ...string) tree {
	requests, limits := tree{}, tree{}
	always := g.percent(40)
	for _, name := range names {
		step := base + g.IntN(4)
		if g.percent(4) {
			step += 5
		}
		request := g.amount(name, step)
		if always || g.percent(60) {
			requests[name] = request
		}
		if always || g.percent(50) {
			limits[name] = oneOf(g, request, g.amount(name, step+1), g.amount(name, step+2))
		}
		if g.percent(1) {
			limits[name] = g.amount(name, step-1)
		}
	}
	return tree{"requests": requests, "limits": limits}
}

func (g generator) container(name string, hardened bool) tree {
	c := tree{"name": name, "image": oneOf(g, "app:1", "app:1", "app:2", "app")}
	if g.percent(82) {
		names := []string{"cpu", "memory"}
		if g.percent(12) {
			names = append(names, "ephemeral-storage")
		}
		resources := g.resources(g.IntN(3), names...)
		g.maybe(5, resources["limits"].(tree), "example.com/gpu", oneOf[any](g, 1, "1", 2, "1000m", "500m"))
		g.maybe(2, resources["limits"].(tree), "hugepages-2Mi", oneOf(g, "4Mi", "2Mi", "3Mi"))
		c["resources"] = resources
	}
	if hardened && g.percent(95) {
		c["securityContext"] = tree{
			"allowPrivilegeEscalation": false, "runAsNonRoot": true,
			"capabilities": tree{"drop": []string{"ALL"}}, "seccompProfile": tree{"type": "RuntimeDefault"},
		}
	} else {
		g.maybe(8, c, "securityContext", oneOf(g, tree{"privileged": true}, tree{"runAsUser": 0}, tree{"capabilities": tree{"add": []string{"NET_ADMIN"}}}))
	}
	return c
}

func (g generator) pod(namespace, name string) tree {
	hardened := g.percent(50)
	var containers, inits []tree
	for i := range oneOf(g, 1, 1, 1, 2, 3) {
		containers = append(containers, g.container(fmt.Sprint("app-", i), hardened))
	}
	for i := range oneOf(g, 0, 0, 0, 1, 2, 3) {
		c := g.container(fmt.Sprint("init-", i), hardened)
		g.maybe(50, c, "restartPolicy", "Always")
		inits = append(inits, c)
	}
	spec := tree{"containers": containers, "initContainers": inits}
	g.maybe(12, spec, "resources", g.resources(5, oneOf(g, []string{"cpu"}, []string{"memory"}, []string{"cpu", "memory"})...))
	g.maybe(25, spec, "priorityClassName", oneOf(g, "high", "low"))
	g.maybe(15, spec, "runtimeClassName", oneOf(g, "sandbox", "builder"))
	g.maybe(15, spec, "activeDeadlineSeconds", 600)
	g.maybe(4, spec, "hostNetwork", true)
	g.maybe(4, spec, "volumes", []tree{{"name": "host", "hostPath": tree{"path": "/var/log"}}})
	g.place(spec)
	labels := tree{"app": name}
	g.maybe(70, labels, "team", oneOf(g, "shop", "search"))
	return tree{"apiVersion": "v1", "kind": "Pod", "metadata": tree{"name": name, "namespace": namespace, "labels": labels}, "spec": spec}
}

// place draws where a pod may run, among the nodes of clusterRules.
func (g generator) place(spec tree) {
	g.maybe(25, spec, "nodeSelector", oneOf(g, tree{"pool": "build"}, tree{"pool": "general"}, tree{"pool": "gpu"}, tree{"disk": "ssd"}, tree{"pool": "old"}))
	g.maybe(40, spec, "tolerations", []tree{oneOf(g,
		tree{"operator": "Exists"}, tree{"key": "build", "operator": "Exists"}, tree{"key": "build", "value": "true", "effect": "NoSchedule"},
		tree{"key": "build", "value": "false"}, tree{"key": "gpu", "operator": "Exists", "effect": "NoSchedule"}, tree{"key": "gpu", "value": "a100"},
	)})
	affinity := tree{}
	var terms []tree
	for range oneOf(g, 1, 1, 2) {
		terms = append(terms, oneOf(g,
			requirement("pool", "In", "build", "gpu"), requirement("pool", "NotIn", "general"), requirement("disk", "DoesNotExist"),
			requirement("generation", "Gt", "4"), requirement("generation", "Lt", "2"), requirement("zone", "Exists"),
			tree{"matchFields": []tree{{"key": "metadata.name", "operator": "In", "values": []string{"builder"}}}},
		))
	}
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	g.maybe(20, affinity, "nodeAffinity", tree{required: tree{"nodeSelectorTerms": terms}})
	topology := func() string { return oneOf(g, "kubernetes.io/hostname", "zone", "rack") }
	itself := tree{"matchExpressions": []tree{{"key": "app", "operator": "Exists"}}}
	g.maybe(8, affinity, oneOf(g, "podAffinity", "podAntiAffinity"), tree{required: []tree{{"topologyKey": topology(), "labelSelector": itself}}})
	spec["affinity"] = affinity
	g.maybe(10, spec, "topologySpreadConstraints", []tree{{
		"maxSkew": 1, "topologyKey": topology(), "labelSelector": itself, "whenUnsatisfiable": oneOf(g, "DoNotSchedule", "DoNotSchedule", "ScheduleAnyway"),
	}})
}

func requirement(key, operator string, values ...string) tree {
	return tree{"matchExpressions": []tree{{"key": key, "operator": operator, "values": values}}}
}

// stream writes objects as a file of YAML documents.
func stream(objects ...tree) string {
	var b strings.Builder
	for _, object := range objects {
		data, _ := json.Marshal(object) // A tree holds only what JSON can.
		fmt.Fprintf(&b, "---\n%s\n", data)
	}
	return b.String()
}
