package gatekeeper

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/rules"
)

func mutatorOf(kind, spec string) string {
	if kind != "AssignMetadata" {
		spec = `applyTo: [{groups: [""], kinds: [Pod], versions: [v1]}], ` + spec
	}
	return "{apiVersion: mutations.gatekeeper.sh/v1, kind: " + kind + ", metadata: {name: m}, spec: {" + spec + "}}"
}

func TestMutate(t *testing.T) {
	const memory = `location: "spec.containers[name: *].resources.limits.memory", parameters: {assign: {value: 64Mi}}`
	const gold = "match: {namespaceSelector: {matchLabels: {tier: gold}}}, "
	cases := map[string]struct {
		rules []string
		want  []string
	}{
		"Assign": {[]string{mutatorOf("Assign", memory)}, []string{
			"Gatekeeper m: spec.containers[app].resources.limits.memory = 64Mi",
			"Gatekeeper m: spec.containers[proxy].resources.limits.memory = 64Mi",
		}},
		"AssignMetadata": {
			[]string{mutatorOf("AssignMetadata", "location: metadata.labels.team, parameters: {assign: {fromMetadata: {field: namespace}}}")},
			[]string{"Gatekeeper m: metadata.labels.team = shop"},
		},
		"AssignImage": {
			[]string{mutatorOf("AssignImage", `location: "spec.containers[name: proxy].image", parameters: {assignDomain: mirror.test}`)},
			[]string{"Gatekeeper m: spec.containers[proxy].image = mirror.test/proxy:2"},
		},
		"ModifySet merges by default": {
			[]string{mutatorOf("ModifySet", `location: "spec.containers[name: app].args", parameters: {values: {fromList: [-v]}}`)},
			[]string{"Gatekeeper m: spec.containers[app].args[0] = -v"},
		},
		"known namespace": {
			[]string{mutatorOf("Assign", gold+"location: spec.hostPID, parameters: {assign: {value: true}}"), shop},
			[]string{"Gatekeeper m: spec.hostPID = true"},
		},
		"unknown namespace": {
			[]string{mutatorOf("Assign", gold+memory)},
			[]string{`undecided [m] depends on the labels of namespace "shop", which is not among the rules`},
		},
		"unknown namespace, nothing to change": {
			[]string{mutatorOf("Assign", gold+`location: "spec.containers[name: app].resources.limits.cpu", parameters: {assign: {value: "1"}}`)}, nil,
		},
		"external data": {
			[]string{mutatorOf("Assign", `location: "spec.containers[name: *].image", parameters: {assign: {externalData: {provider: digests, dataSource: ValueAtLocation, failurePolicy: Fail}}}`)},
			[]string{"undecided [m] asks an external data provider, and policies may not reach the network or the disk"},
		},
		"external data with the CRD's defaults": {
			[]string{mutatorOf("Assign", `location: "spec.containers[name: *].image", parameters: {assign: {externalData: {provider: digests}}}`)},
			[]string{"undecided [m] asks an external data provider, and policies may not reach the network or the disk"},
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			engine, req := setUp(t, time.Minute, pod, c.rules...)
			mutation := engine.Mutators[0].Mutate(t.Context(), req)
			got := lines(mutation.Outcome)
			if mutation.Object != nil {
				for _, path := range fieldpath.Changed(req.Object.Object, mutation.Object) {
					value, _ := path.Get(mutation.Object)
					got = append(got, fmt.Sprintf("%s: %s = %v", mutation.By, path, value))
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestHook(t *testing.T) {
	rule := mutatorOf("Assign", "location: spec.hostPID, parameters: {assign: {value: true}}")
	configuration := `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: aks},
  webhooks: [{name: other.test, clientConfig: {caBundle: "<later>"}}, {name: mutation.gatekeeper.sh, reinvocationPolicy: IfNeeded}]}`
	for want, documents := range map[admit.Hook][]string{
		{Phase: admit.Webhook, Configuration: "gatekeeper-mutating-webhook-configuration"}: {rule},
		{Phase: admit.Webhook, Configuration: "aks", Reinvoke: true}:                       {rule, configuration},
	} {
		engine, _ := setUp(t, time.Minute, pod, documents...)
		if got := engine.Mutators[0].Hook(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestMutatorsNeedTheirWebhook(t *testing.T) {
	const webhook = "{apiVersion: admissionregistration.k8s.io/v1, kind: %sWebhookConfiguration, metadata: {name: g}, webhooks: [{name: %s.gatekeeper.sh}]}"
	validating, mutating := fmt.Sprintf(webhook, "Validating", "validation"), fmt.Sprintf(webhook, "Mutating", "mutation")
	for _, c := range []struct {
		snapshot bool
		webhooks []string
		want     int
	}{{true, []string{validating}, 0}, {true, []string{validating, mutating}, 1}, {false, []string{validating}, 1}} {
		set := rules.New(read(t, append(c.webhooks, mutatorOf("Assign", "location: spec.hostPID, parameters: {assign: {value: true}}"))...)...)
		set.Snapshot = c.snapshot
		if engine, err := New(t.Context(), set); err != nil || len(engine.Mutators) != c.want {
			t.Errorf("%+v: got %d mutators, %v", c, len(engine.Mutators), err)
		}
	}
}
