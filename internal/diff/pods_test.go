package diff

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"podtailor.dev/podtailor/internal/result"
)

func TestAnInjectedContainerIsSeen(t *testing.T) {
	checked := func(cpu, use string, more ...result.Container) *result.Result {
		app := result.Container{Name: "app", Role: result.Regular}
		app.Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(cpu)}
		return &result.Result{
			Pods:   []*result.Pod{{Namespace: "shop", Name: "web", Count: result.Exactly(2), Containers: append(more, app)}},
			Quotas: []result.QuotaUse{{Namespace: "shop", Name: "team", Resource: "cpu", Hard: "8", Min: use}},
		}
	}
	var report Report
	report.AddPods(checked("0.1", "200m"), checked("100m", "300m", result.Container{Name: "proxy", Role: result.Regular, AddedBy: "mesh"}))
	var got strings.Builder
	_ = report.Text(&got, false)
	want := `~ predicted Pod shop/web
  + containers[proxy]:
  +   addedBy: mesh
  +   name: proxy

~ use of ResourceQuota shop/team
  ~ cpu.min: 200m → 300m

No object differs. 1 pod differs. 1 quota differs.
`
	if d := cmp.Diff(want, got.String()); d != "" {
		t.Error(d)
	}
}
