package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TestLiveRolloutAndRecommendation holds predicted pods to those that a real
// controller made, and reads a recommendation from the server.
func TestLiveRolloutAndRecommendation(t *testing.T) {
	c := sharedCluster(t)
	newNamespace(t, c, "surge")
	running := liveDeployment("surge", "web", 1, cpu400m)
	must(t, c.Apply(t.Context(), "surge", running+`---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 500m}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: verticalpodautoscalers.autoscaling.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, a test"}}
spec:
  group: autoscaling.k8s.io
  scope: Namespaced
  names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec: {targetRef: {kind: Deployment, name: web}, updatePolicy: {updateMode: "Off"}}
status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 40m}}]}}
`))
	must(t, c.Await(t.Context(), "the pod", func(ctx context.Context) error {
		pods, err := c.Client.CoreV1().Pods("surge").List(ctx, metav1.ListOptions{})
		if err == nil && len(pods.Items) != 1 {
			err = fmt.Errorf("there are %d", len(pods.Items))
		}
		return err
	}))
	same, changed := tempFile(t, "same.yaml", running), tempFile(t, "changed.yaml", strings.Replace(running, "app:1", "app:2", 1))
	for _, run := range []struct {
		args []string
		exit int
		want string
	}{
		{[]string{"check", same}, 0, "its next rollout can never start"},
		{[]string{"check", changed}, 1, "this rollout can never start"},
		{[]string{"explain", same}, 0, "40m of 400m (10%)   VerticalPodAutoscaler surge/web, which has too little history"},
	} {
		if out := podtailor(t, c.Kubeconfig, append(run.args, "--live")...); out.exit != run.exit || !strings.Contains(out.stdout, run.want) {
			t.Errorf("%v: want exit %d and %q, got exit %d:\n%s%s", run.args, run.exit, run.want, out.exit, out.stdout, out.stderr)
		}
	}
}
