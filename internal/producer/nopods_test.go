package producer

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

func TestMakesNoPods(t *testing.T) {
	crd := func(kind, spec string) string {
		return fmt.Sprintf(`
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %ss.example.com}
spec:
  group: example.com
  names: {kind: %s}
  versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: %s}}}}]`, strings.ToLower(kind), kind, spec)
	}
	objects, err := manifest.Read("rules.yaml", []byte(string(noPodsFile)+
		"---\n{apiVersion: podtailor.dev/v1alpha1, kind: PodProducer, metadata: {name: own}, spec: {noPods: {example.com: [Listed]}}}"+
		crd("Record", "{properties: {zone: {type: string}, ttl: {type: integer}}}")+
		crd("Cache", "{properties: {nodes: {properties: {replicas: {type: integer}}}}}")+
		crd("Open", "{x-kubernetes-preserve-unknown-fields: true}")))
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(rules.New(objects...), nil, "1.34")
	if err != nil {
		t.Fatal(err)
	}
	for kind, want := range map[string]bool{
		"ServiceMonitor.monitoring.coreos.com": true, "VirtualService.networking.istio.io": true,
		"DatabaseRole.postgresql.cnpg.io": true, "ScheduledBackup.postgresql.cnpg.io": true,
		"Prometheus.monitoring.coreos.com": false, "Widget.example.com": false,
		"Listed.example.com": true, "Record.example.com": true, "Cache.example.com": false, "Open.example.com": false,
	} {
		if got := c.MakesNoPods(schema.ParseGroupKind(kind)); got != want {
			t.Errorf("%s: got %v", kind, got)
		}
	}
	for kind := range c.byOwner {
		if c.MakesNoPods(kind) {
			t.Errorf("%s has a producer", kind)
		}
	}
}
