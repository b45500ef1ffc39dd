package producer

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podtailor.dev/podtailor/internal/rules"
)

func TestMakesNoPods(t *testing.T) {
	for kind, want := range map[string]bool{
		"ServiceMonitor.monitoring.coreos.com": true, "VirtualService.networking.istio.io": true,
		"DatabaseRole.postgresql.cnpg.io": true, "ScheduledBackup.postgresql.cnpg.io": true,
		"Prometheus.monitoring.coreos.com": false, "Widget.example.com": false,
	} {
		if got := MakesNoPods(schema.ParseGroupKind(kind)); got != want {
			t.Errorf("%s: got %v", kind, got)
		}
	}
	c, err := Load(rules.New(), nil, "1.34")
	if err != nil {
		t.Fatal(err)
	}
	for kind := range c.byOwner {
		if MakesNoPods(kind) {
			t.Errorf("%s has a producer", kind)
		}
	}
}
