package doctor

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

func TestAnInjectedPodStandsForAnOwnerThatCouldNotBeJudged(t *testing.T) {
	w := &workload{
		owner:  manifest.New(map[string]any{"apiVersion": "apps/v1", "kind": "Deployment"}, result.InCluster),
		sample: &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "agent"}}}},
	}
	sampled := &check.Pod{}
	if got := w.verdicts(map[result.Ref][]*check.Pod{{APIVersion: "v1", Kind: "Pod"}: {sampled}}); len(got) != 1 || got[0] != sampled {
		t.Errorf("got %v, want the pod itself", got)
	}
}
