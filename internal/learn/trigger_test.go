package learn_test

import (
	"fmt"
	"testing"

	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
)

func TestAnInjectorIsCalledInSeveralWays(t *testing.T) {
	const app, proxy = "{name: app, image: app}", ", {name: mesh-proxy, image: proxy}"
	workload := func(namespace, name, annotations, added string) string {
		return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %s, namespace: %s}, spec: {template: {metadata: {annotations: {%s}}, spec: {containers: [%s]}}}}\n"+
			"---\n{apiVersion: v1, kind: Pod, metadata: {name: %[1]s-x7k2p, namespace: %[2]s, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %[1]s}]}, spec: {containers: [%[4]s%[5]s]}}\n",
			name, namespace, annotations, app, added)
	}
	dump := read(t, "{apiVersion: v1, kind: Namespace, metadata: {name: meshed, labels: {team: pay}, annotations: {mesh.example.com/inject: enabled}}}\n"+
		workload("meshed", "a", "", proxy)+workload("meshed", "b", "mesh.example.com/inject: disabled", "")+
		workload("plain", "c", "mesh.example.com/inject: enabled", proxy)+workload("plain", "d", "", ""))
	learnt, err := learn.From(dump, load(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	catalogue := load(t, "", read(t, string(learnt.Text))...)
	for _, c := range []struct {
		namespace, annotations string
		injected, doubted      bool
	}{
		{"meshed", "", true, false},
		{"meshed", "mesh.example.com/inject: disabled", false, false},
		{"plain", "mesh.example.com/inject: enabled", true, false},
		{"plain", "", false, false},
		{"plain", "other.example.org/inject: enabled", false, false},
		{"plain", "mesh.example.com/inject: ingress", false, true},
		{"meshed", "mesh.example.com/debug: 'true'", true, true},
		{"meshed", "mesh.example.com/admin-port: '9000', mesh.example.com/owner: pay", true, false},
	} {
		pod := read(t, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: new, namespace: %s, annotations: {%s}}, spec: {containers: [%s]}}", c.namespace, c.annotations, app))[0]
		if injected, doubted := inject(t, catalogue, dump, pod); injected != c.injected || doubted != c.doubted {
			t.Errorf("in %s with {%s}: injected %t, doubted %t\n%s", c.namespace, c.annotations, injected, doubted, learnt.Text)
		}
	}
}

func inject(t *testing.T, catalogue *producer.Catalogue, dump []*manifest.Object, pod *manifest.Object) (injected, doubted bool) {
	t.Helper()
	for _, injector := range catalogue.Injectors() {
		injection := injector.Inject(pod.Object, learn.NamespaceOf(rules.New(dump...), pod))
		if len(injection.Findings) > 0 {
			t.Fatal(injection.Findings)
		}
		injected, doubted = injected || injection.Object != nil, doubted || len(injection.Unknown) > 0
	}
	return injected, doubted
}
