package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
)

// files maps paths to their content.
type files map[string]string

func flow(value any) string {
	data, _ := json.Marshal(value) // A tree holds only what JSON can.
	return string(data)
}

// someResources draws one layer of requests and limits, with nulls at each level.
func (g generator) someResources(nulls int) any {
	if g.percent(nulls / 3) {
		return nil
	}
	resources := tree{}
	for _, half := range []struct {
		name        string
		cpu, memory []any
	}{
		{"requests", []any{"100m", 0.25}, []any{"64Mi", "128Mi"}},
		{"limits", []any{"500m", 1, 1, 3}, []any{"256Mi", "1Gi"}},
	} {
		quantities := tree{}
		g.maybe(60, quantities, "cpu", oneOf(g, half.cpu...))
		g.maybe(80, quantities, "memory", oneOf(g, half.memory...))
		g.maybe(nulls, quantities, "cpu", nil)
		g.maybe(nulls/2, quantities, "memory", nil)
		g.maybe(85, resources, half.name, quantities)
		g.maybe(nulls/3, resources, half.name, nil)
	}
	return resources
}

// workloadText writes a Pod or a Deployment as people and templates do, often
// with something that only some ways of applying accept.
func (g generator) workloadText(name, resources string) string {
	container := []string{"name: app", "image: app:1", "resources: " + resources}
	var pod []string
	for range oneOf(g, 0, 0, 1, 1, 2) {
		if g.percent(65) {
			container = append(container, oneOf(g,
				"env: [{name: A, value: a}, {name: A, value: b}]", "env: [{name: A, value: a}, {name: B, value: null}]", "env: [{name: A, value: 1}]", "env: [null]",
				"ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]", "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]",
				"colour: blue", "colour: null", "securityContext: {runAsuser: 1}", "securityContext: {privileged: true}", "securityContext:",
				"args: [-v, -v]", "args: null", "image: app:2", "resources: {limits: {memory: 512Mi}}",
			))
		} else {
			pod = append(pod, oneOf(g,
				"imagePullSecrets: [{name: a}, {name: a}]", "imagePullSecrets: [{name: a}, {name: b}]", "imagePullSecrets: [null]", "imagePullSecrets: [{}]",
				"hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]", "volumes: [{name: v}, {name: v}]",
				"tolerations: [{operator: Exists}, {operator: Exists}]", "nodeSelector: {disk: null}", "nodeselector: {}", "affinity:",
			))
		}
	}
	spec := strings.Join(append(pod, "containers:\n- "+strings.Join(container, "\n  ")), "\n")
	indented := func(by string) string { return by + strings.ReplaceAll(spec, "\n", "\n"+by) + "\n" }
	if g.percent(50) {
		return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata:\n  name: %s\nspec:\n%s", name, indented("  "))
	}
	return fmt.Sprintf("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: %[1]s\nspec:\n  selector: {matchLabels: {app: %[1]s}}\n"+
		"  template:\n    metadata: {labels: {app: %[1]s}}\n    spec:\n%s", name, indented("      "))
}

// manifests writes one file for each case.
func (g generator) manifests(names []string) files {
	out := files{}
	for _, name := range names {
		out["manifests/"+name+".yaml"] = g.workloadText(name, flow(g.someResources(15)))
	}
	return out
}

// overlays writes a base and an overlay for each case.
func (g generator) overlays(names []string) files {
	out := files{}
	for _, name := range names {
		base, overlay := "overlays/"+name+"/base/", "overlays/"+name+"/overlay/"
		text := g.workloadText(name, flow(g.someResources(10)))
		out[base+"workload.yaml"], out[base+"kustomization.yaml"] = text, "resources: [workload.yaml]\n"

		container := tree{"name": "app", "resources": g.someResources(25)}
		g.maybe(25, container, "env", []tree{{"name": "A", "value": "patched"}})
		patch, at := tree{"apiVersion": "v1", "kind": "Pod", "metadata": tree{"name": name}, "spec": tree{"containers": []tree{container}}}, "/spec"
		if strings.Contains(text, "kind: Deployment") {
			patch["apiVersion"], patch["kind"], patch["spec"], at = "apps/v1", "Deployment", tree{"template": tree{"spec": patch["spec"]}}, "/spec/template/spec"
		}
		operation := oneOf(g,
			tree{"op": "add", "path": at + "/containers/0/resources", "value": g.someResources(20)},
			tree{"op": "remove", "path": at + "/containers/0/resources/limits"},
			tree{"op": "add", "path": at + "/containers/0/env/-", "value": tree{"name": "A", "value": "added"}},
		)
		kustomization := tree{"resources": []string{"../base"}}
		g.maybe(30, kustomization, "images", []tree{{"name": "app", "newTag": "3"}})
		g.maybe(80, kustomization, "patches", []tree{oneOf(g,
			tree{"patch": flow(patch)}, tree{"patch": flow(patch)}, tree{"patch": flow([]tree{operation}), "target": tree{"name": name}},
		)})
		out[overlay+"kustomization.yaml"] = flow(kustomization)
	}
	return out
}

// chart writes one chart for all cases, and a values file. A case's template is in
// that chart, in a subchart, or in a subchart of a subchart, and each chart above
// it may have its say.
func (g generator) chart(names []string) files {
	out, defaults, given, second := files{}, tree{}, tree{}, tree{}
	describe := func(dir, name string, dependencies []tree, values tree) {
		out[dir+"/Chart.yaml"] = flow(tree{"apiVersion": "v2", "name": name, "version": "1.0.0", "dependencies": dependencies})
		out[dir+"/values.yaml"] = flow(values) + "\n"
	}
	var dependencies []tree
	for _, name := range names {
		layer := func(nulls int) tree { return tree{"resources": g.someResources(nulls)} }
		dir, within := "chart/charts/"+name, func(values tree) tree { return values }
		switch g.IntN(3) {
		case 0:
			out["chart/templates/"+name+".yaml"] = g.workloadText(name, "{{ toJson .Values."+name+".resources }}")
			defaults[name] = layer(12)
		case 1:
			out[dir+"/templates/workload.yaml"] = g.workloadText(name, "{{ toJson .Values.resources }}")
			describe(dir, name, nil, layer(12))
			dependencies = append(dependencies, tree{"name": name, "version": "1.0.0"})
		default:
			key, dependency := "inner", tree{"name": "inner", "version": "1.0.0"}
			if g.percent(40) {
				key, dependency["alias"] = "other", "other"
			}
			dependency["condition"] = key + ".enabled"
			within = func(values tree) tree {
				g.maybe(10, values, "enabled", oneOf[any](g, true, false, nil))
				return tree{key: values}
			}
			out[dir+"/charts/inner/templates/workload.yaml"] = g.workloadText(name, "{{ toJson .Values.resources }}")
			describe(dir+"/charts/inner", "inner", nil, layer(12))
			describe(dir, name, []tree{dependency}, within(layer(25)))
			dependencies = append(dependencies, tree{"name": name, "version": "1.0.0"})
		}
		if defaults[name] == nil {
			g.maybe(50, defaults, name, within(layer(25)))
		}
		g.maybe(50, given, name, within(layer(25)))
		g.maybe(10, second, name, within(layer(10)))
	}
	describe("chart", "cases", dependencies, defaults)
	out["values.yaml"] = "# two documents\n" + flow(given) + "\n---\n" + flow(second) + "\n"
	return out
}
