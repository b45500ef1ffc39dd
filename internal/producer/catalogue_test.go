package producer

import (
	"reflect"
	"testing"

	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/rules"
)

func TestBuiltInDocumentsAreValid(t *testing.T) {
	c, err := Load(rules.New(), nil, "1.34.3")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range c.entries {
		t.Run(e.name, func(t *testing.T) {
			p, err := e.load()
			if err == nil {
				err = p.Validate(p.source, p.env)
			}
			if err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(e.head.Owners, p.Owners) || !reflect.DeepEqual(e.head.Webhook, p.Webhook) ||
				!reflect.DeepEqual(e.head.Implied, p.Implied) || e.head.When != p.When {
				t.Error("owners, when, implied and webhook must stand before evidence, where the head ends")
			}
			if p.Evidence.Repository == "" || len(p.Evidence.Files) == 0 || len(p.Evidence.Read) == 0 {
				t.Error("evidence needs a repository, files and the versions read")
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(rules.New(), nil, "1.34.3"); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkInject(b *testing.B) {
	c, err := Load(rules.New(), nil, "1.34.3")
	if err != nil {
		b.Fatal(err)
	}
	for name, metadata := range map[string]string{
		"ordinary": "labels: {app: web}", "istio": `labels: {sidecar.istio.io/inject: "true"}`, "linkerd": "annotations: {linkerd.io/inject: enabled}",
	} {
		pod, err := readOne("pod.yaml", []byte("{apiVersion: v1, kind: Pod, metadata: {"+metadata+"}, spec: {containers: [{name: web}]}}"))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, injector := range c.Injectors() {
					injector.Inject(pod.Object, request.UnknownNamespace("shop"))
				}
			}
		})
	}
}
