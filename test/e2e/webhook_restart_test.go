package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/webhook/webhooktest"
	"podtailor.dev/podtailor/test/cluster"
)

func TestWebhookLosesNoPodToRestartOrRotation(t *testing.T) {
	if testing.Short() {
		t.Skip("it creates 5,000 pods")
	}
	c := installWebhook(t, cluster.Options{ControllerManager: true}, "--set=shutdownDelaySeconds=3")
	first, second := c.release.Start(), c.release.Start()
	newNamespace(t, c.Cluster, "load")
	must(t, c.Apply(t.Context(), "load", profileText("PodProfile", "p", `{containers: [{name: "*", default: {limits: {memory: 64Mi}}}]}`)))
	for _, r := range []*webhooktest.Replica{first, second} {
		c.eventually(t, `podtailor_profiles{state="valid"} 1`, r.Metrics)
	}

	var pod corev1.Pod
	must(t, yaml.Unmarshal([]byte(plainPod), &pod))
	var created, refused, unpatched atomic.Int64
	var workers sync.WaitGroup
	upheaval, calm := context.WithCancel(t.Context())
	defer workers.Wait()
	defer calm()
	for range 8 {
		workers.Go(func() {
			for (upheaval.Err() == nil || created.Load() < 5000) && !t.Failed() {
				next := pod.DeepCopy()
				next.Name = fmt.Sprint("pod-", created.Add(1))
				if stored, err := c.Client.CoreV1().Pods("load").Create(t.Context(), next, metav1.CreateOptions{}); err != nil {
					refused.Add(1)
				} else if stored.Spec.Containers[0].Resources.Limits.Memory().String() != "64Mi" {
					unpatched.Add(1)
				}
			}
		})
	}
	c.eventually(t, "true", func() string { return fmt.Sprint(created.Load() > 200) })

	// One replica restarts in the midst of the rotation, and the other after it,
	// so that every connection in the end is made with the new certificate.
	first.Stop()
	must(t, c.Client.CoreV1().Secrets(webhooktest.Namespace).Delete(t.Context(), webhooktest.Name+"-tls", metav1.DeleteOptions{}))
	first = c.release.Start()
	c.eventually(t, "2 certificates", func() string {
		return fmt.Sprint(strings.Count(second.Log(), `"serving certificate"`), " certificates")
	})
	second.Stop()
	second = c.release.Start()
	calm()
	workers.Wait()
	if t.Logf("%d pods: %d refused, %d unpatched", created.Load(), refused.Load(), unpatched.Load()); refused.Load()+unpatched.Load() > 0 {
		t.Fail()
	}

	first.Stop()
	second.Stop()
	stored, err := c.Client.CoreV1().Pods("load").Create(t.Context(), &pod, metav1.CreateOptions{})
	if err != nil || len(stored.Spec.Containers[0].Resources.Limits) > 0 {
		t.Errorf("with both replicas down: %v, %v", err, stored.Spec.Containers)
	}
}
