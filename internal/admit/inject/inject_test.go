package inject_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/inject"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

func setUp(t *testing.T, labels string) ([]admit.Mutator, *admit.Request) {
	t.Helper()
	c, err := producer.Load(rules.New(), nil, "1.34")
	if err != nil {
		t.Fatal(err)
	}
	objects, err := manifest.Read("pod.yaml", []byte("apiVersion: v1\nkind: Pod\nspec: {containers: [{name: app}]}\nmetadata: {labels: "+labels+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return inject.New(c).Mutators, &admit.Request{Object: &objects[0].Unstructured, Pod: &corev1.Pod{}, Namespace: request.UnknownNamespace("shop")}
}

func TestInjectsAsItsWebhook(t *testing.T) {
	mutators, req := setUp(t, `{swck-java-agent-injected: "true"}`)
	req.Namespace.Known, req.Namespace.Labels["swck-injection"] = true, "enabled"
	i := slices.IndexFunc(mutators, func(m admit.Mutator) bool {
		return m.Hook() == admit.Hook{Phase: admit.Webhook, Configuration: "skywalking-swck-mutating-webhook-configuration"}
	})
	if i < 0 {
		t.Fatal("SWCK's webhook is missing")
	}
	mutation := mutators[i].Mutate(t.Context(), req)
	agent := fieldpath.Keys("spec", "initContainers").Named("inject-skywalking-agent")
	if _, ok := agent.Get(mutation.Object); !ok || mutation.By != "swck" {
		t.Errorf("got %+v", mutation)
	}
	if _, ok := agent.Get(req.Object.Object); ok {
		t.Error("the request was changed")
	}
	req.Pod = nil
	if mutators[i].Mutate(t.Context(), req).Object != nil {
		t.Error("an object that is no pod was changed")
	}
}

func TestOrdinaryPodHearsNothing(t *testing.T) {
	mutators, req := setUp(t, "{app: web}")
	for _, m := range mutators {
		if got := m.Mutate(t.Context(), req); got.Object != nil || len(got.Findings)+len(got.Assumptions) > 0 {
			t.Errorf("%s: got %+v", m.Hook().Configuration, got)
		}
	}
}
