package e2e

import "strings"

// namespaceRules draws a namespace and the rules in it. Its labels choose among
// the policies of clusterRules.
func (g generator) namespaceRules(name string) []tree {
	labels := tree{}
	g.maybe(25, labels, "pod-security.kubernetes.io/enforce", oneOf(g, "baseline", "baseline", "restricted"))
	g.maybe(15, labels, "pod-security.kubernetes.io/enforce-version", oneOf(g, "v1.24", "v1.30", "latest"))
	for _, policy := range []string{"team", "memory", "tags", "no-cpu-limit", "lenient", "advice"} {
		g.maybe(10, labels, "vap/"+policy, "on")
	}
	// A server runs mutating policies in no fixed order, so a namespace has one at most.
	g.maybe(25, labels, "map", oneOf(g, "sidecar", "append", "append-once", "requests", "fails", "typo"))

	object := func(kind, id string) tree {
		return tree{"apiVersion": "v1", "kind": kind, "metadata": tree{"name": id, "namespace": name}}
	}
	objects := []tree{{"apiVersion": "v1", "kind": "Namespace", "metadata": tree{"name": name, "labels": labels}}, object("ServiceAccount", "default")}
	if g.percent(80) {
		params := object("ConfigMap", "bounds")
		params["data"] = tree{"memory": oneOf(g, "256Mi", "1Gi", "8Gi")}
		objects = append(objects, params)
	}
	if g.percent(50) {
		limitRange := object("LimitRange", "range")
		limitRange["spec"] = tree{"limits": g.limits()}
		objects = append(objects, limitRange)
	}
	for _, id := range oneOf(g, nil, nil, []string{"compute"}, []string{"compute"}, []string{"compute", "scoped"}) {
		quota := object("ResourceQuota", id)
		quota["spec"], quota["status"] = g.quota(id == "scoped" || g.percent(25))
		objects = append(objects, quota)
	}
	return objects
}

// limits keeps min <= defaultRequest <= default <= max, as a server requires.
func (g generator) limits() []tree {
	container, pod := tree{"type": "Container"}, tree{"type": "Pod"}
	set := func(chance int, item tree, bound, resource string, value any) {
		if item[bound] == nil {
			item[bound] = tree{}
		}
		g.maybe(chance, item[bound].(tree), resource, value)
	}
	for _, resource := range []string{"cpu", "memory"} {
		set(20, container, "min", resource, g.amount(resource, 1))
		set(55, container, "defaultRequest", resource, g.amount(resource, 2+g.IntN(2)))
		set(55, container, "default", resource, g.amount(resource, 4+g.IntN(2)))
		set(30, container, "max", resource, g.amount(resource, 6+g.IntN(3)))
		set(15, pod, "max", resource, g.amount(resource, 7+g.IntN(3)))
		set(6, pod, "min", resource, g.amount(resource, 2))
		set(8, container, "maxLimitRequestRatio", resource, oneOf[any](g, 2, "2.5", 4))
	}
	set(15, container, "default", "ephemeral-storage", g.amount("ephemeral-storage", 6))
	return []tree{container, pod}
}

// quota returns a spec, and the status that a controller would keep for it.
func (g generator) quota(scoped bool) (spec, status tree) {
	hard, used := tree{"pods": 3}, tree{"pods": oneOf(g, 0, 0, 1, 2, 2, 3)}
	spec, status = tree{"hard": hard}, tree{"hard": hard, "used": used}
	if scoped {
		scope := oneOf(g, "BestEffort", "NotBestEffort", "Terminating", "NotTerminating", "PriorityClass", "PriorityClass")
		if scope == "PriorityClass" {
			spec["scopeSelector"] = tree{"matchExpressions": []tree{{
				"scopeName": scope, "operator": oneOf(g, "In", "NotIn"), "values": []string{oneOf(g, "high", "low", "usual")},
			}}}
		} else {
			spec["scopes"] = []string{scope}
		}
		if scope == "BestEffort" {
			return spec, status
		}
	}
	keys := []string{"cpu", "requests.cpu", "limits.cpu", "requests.memory", "limits.memory"}
	if !scoped {
		keys = append(keys, "requests.ephemeral-storage")
		if g.percent(30) {
			hard["requests.example.com/gpu"], used["requests.example.com/gpu"] = 2, g.IntN(3)
		}
	}
	for _, key := range keys {
		if resource := key[strings.Index(key, ".")+1:]; g.percent(28) {
			hard[key], used[key] = g.amount(resource, 6+g.IntN(4)), g.amount(resource, oneOf(g, 1, 2, 4, 5, 7))
		}
	}
	return spec, status
}
