package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/test/cluster"
)

// TestReplicasAgreeWithTheScheduler has the scheduler place as many of four
// replicas as podtailor says can run.
func TestReplicasAgreeWithTheScheduler(t *testing.T) {
	c := ownCluster(t, cluster.Options{Scheduler: true})
	ctx := t.Context()
	for name, rest := range map[string]string{
		"a": "zone: east}}", "b": "zone: east}}", "c": "zone: west}}",
		"d": "zone: north}}, spec: {taints: [{key: control, effect: NoSchedule}]}",
	} {
		must(t, c.Apply(ctx, "", fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}", name, rest)))
		_, err := c.Client.CoreV1().Nodes().PatchStatus(ctx, name, []byte(`{"status": {"allocatable": {"cpu": "4", "pods": "99"}}}`))
		must(t, err)
	}
	const own = "labelSelector: {matchLabels: {app: web}}"
	spread := func(more string) string {
		return "topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + own + more + "}], " + bareContainer
	}
	for namespace, spec := range map[string]string{
		"apart":    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, " + own + "}]}}, " + bareContainer,
		"port":     "hostNetwork: true, containers: [{name: app, image: app:1, ports: [{containerPort: 80}]}]",
		"large":    "containers: [{name: app, image: app:1, resources: {requests: {cpu: 3}}}]",
		"tainted":  spread(""),
		"honoured": spread(", nodeTaintsPolicy: Honor"),
		"few":      spread(", nodeTaintsPolicy: Honor, minDomains: 3"),
	} {
		newNamespace(t, c, namespace)
		found, _ := podtailorJSON(t, c.Kubeconfig, "check", tempFile(t, "app.yaml", liveDeployment(namespace, "web", 4, spec)), "--live")
		for i := range 4 {
			must(t, c.Apply(ctx, namespace, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: web-%d, labels: {app: web}}, spec: {%s}}", i, spec)))
		}
		var placed int
		must(t, c.Await(ctx, "the scheduler", func(ctx context.Context) error {
			pods, err := c.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				return err
			}
			placed = 0
			for _, pod := range pods.Items {
				// A pod may wait only because the scheduler has not yet seen a node.
				if len(pod.Status.Conditions) == 0 || pod.Spec.NodeName == "" && !strings.HasPrefix(pod.Status.Conditions[0].Message, "0/4 nodes") {
					return fmt.Errorf("%s is not judged yet", pod.Name)
				}
				if pod.Spec.NodeName != "" {
					placed++
				}
			}
			return nil
		}))
		want := fmt.Sprintf("only %d of 4 replicas can run", placed)
		if placed == 4 {
			want = ""
		}
		if said, _, _ := strings.Cut(firstError(found.Pods[0]).Message, ":"); said != want {
			t.Errorf("%s: the scheduler placed %d, but podtailor said %q", namespace, placed, said)
		}
	}
}
