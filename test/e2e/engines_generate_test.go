package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
)

// trigger matches the labels that make a policy act. Each pod gets a few, so that
// many pods fit and each refusal has few causes.
var trigger = regexp.MustCompile(`try-[a-z-]+`)

// workloads draws objects of every built-in kind that makes pods, in the namespaces
// of engineNamespaces.
func (g generator) workloads(n int, policies []*manifest.Object) []tree {
	triggers := slices.Compact(slices.Sorted(slices.Values(trigger.FindAllString(streamOf(policies...), -1))))
	var all []tree
	for i := range n {
		name := fmt.Sprint("case-", i)
		labels := tree{"app": name}
		g.maybe(80, labels, "team", oneOf(g, "shop", "search"))
		for range min(len(triggers), oneOf(g, 1, 1, 2, 3)) {
			labels[oneOf(g, triggers...)] = "on"
		}
		metadata := tree{"name": name, "namespace": oneOf(g,
			"shop", "shop", "shop", "shop", "search", "search", "search", "prod-eu", "prod-eu", "prod-eu", "ranged", "ranged", "ranged", "legacy", "sandbox",
			oneOf(g, "kube-system", "kube-public", "kyverno", "gatekeeper-system"))}
		template := tree{"labels": labels}
		g.maybe(30, template, "annotations", tree{"note": "kept"})
		all = append(all, g.around(metadata, tree{"metadata": template, "spec": g.ordinarySpec()}))
	}
	return all
}

// around puts a pod's template into an object of some kind.
func (g generator) around(metadata, template tree) tree {
	labels := template["metadata"].(tree)["labels"].(tree)
	g.maybe(50, metadata, "labels", labels)
	kind := oneOf(g, "Pod", "Pod", "Pod", "Deployment", "Deployment", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob")
	object := tree{"apiVersion": "apps/v1", "kind": kind, "metadata": metadata}
	spec := tree{"template": template}
	switch kind {
	case "Pod":
		maps.Copy(metadata, template["metadata"].(tree))
		object["apiVersion"], spec = "v1", template["spec"].(tree)
	case "ReplicationController":
		object["apiVersion"], spec["selector"] = "v1", tree{"app": labels["app"]}
	case "Job", "CronJob":
		object["apiVersion"], template["spec"].(tree)["restartPolicy"] = "batch/v1", "Never"
		if kind == "CronJob" {
			spec = tree{"schedule": "@hourly", "jobTemplate": tree{"spec": spec}}
		}
	default:
		spec["selector"] = tree{"matchLabels": tree{"app": labels["app"]}}
		if kind != "DaemonSet" {
			g.maybe(40, spec, "replicas", oneOf(g, 2, 2, 3, 9))
		}
	}
	object["spec"] = spec
	return object
}

// ordinarySpec is valid, and seldom breaks a policy.
func (g generator) ordinarySpec() tree {
	spec := tree{"containers": []tree{g.ordinaryContainer("app")}}
	g.maybe(25, spec, "containers", []tree{g.ordinaryContainer("app"), g.ordinaryContainer("proxy")})
	g.maybe(20, spec, "initContainers", []tree{g.ordinaryContainer("setup")})
	g.maybe(3, spec, "hostNetwork", true)
	g.maybe(20, spec, "volumes", []tree{{"name": "scratch", "emptyDir": tree{}}})
	g.maybe(3, spec, "volumes", []tree{{"name": "host", "hostPath": tree{"path": "/var/log"}}})
	g.maybe(20, spec, "tolerations", []tree{{"key": "build", "operator": "Exists"}})
	g.maybe(20, spec, "securityContext", tree{"runAsNonRoot": true})
	g.maybe(20, spec, "automountServiceAccountToken", false)
	return spec
}

func (g generator) ordinaryContainer(name string) tree {
	c := tree{"name": name, "image": "registry.test/" + name + ":1"}
	g.maybe(12, c, "image", oneOf(g, "app:1", "other.test/team/app:2", "registry.test/app", "registry.test/app:latest", "registry.test/App:1",
		"registry.test/app@sha256:"+strings.Repeat("0", 64)))
	g.maybe(85, c, "resources", tree{
		"requests": tree{"cpu": g.amount("cpu", 1+g.IntN(2)), "memory": g.amount("memory", 1+g.IntN(2))},
		"limits":   tree{"memory": g.amount("memory", oneOf(g, 3, 4, 4, 5, 5, 5, 5, 5, 5, 7))},
	})
	g.maybe(5, c, "resources", oneOf(g, tree{"limits": tree{"cpu": 1, "memory": "256Mi"}}, tree{"requests": tree{"memory": "300Mi"}}))
	g.maybe(25, c, "securityContext", tree{"allowPrivilegeEscalation": false, "capabilities": tree{"drop": []string{"ALL"}}})
	g.maybe(3, c, "securityContext", oneOf(g, tree{"privileged": true}, tree{"capabilities": tree{"add": []string{"NET_ADMIN"}}}))
	g.maybe(30, c, "args", []string{"--serve", "--debug"})
	g.maybe(30, c, "env", []tree{{"name": "MODE", "value": "fast"}})
	return c
}
