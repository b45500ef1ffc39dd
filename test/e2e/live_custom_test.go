package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/test/cluster"
)

// No operator runs, so the listener is made by hand, and uses up its quota.
const runnerSet = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: autoscalingrunnersets.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {plural: autoscalingrunnersets, kind: AutoscalingRunnerSet}
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: builds, namespace: ci}
spec: {minRunners: 1, template: {spec: {containers: [{name: runner, image: "runner:1"}]}}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: ci}, spec: {hard: {limits.memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: builds-listener
  namespace: arc-systems
  labels: {app.kubernetes.io/component: runner-scale-set-listener, actions.github.com/scale-set-name: builds}
  ownerReferences: [{apiVersion: actions.github.com/v1alpha1, kind: AutoscalingListener, name: builds-listener, uid: a, controller: true}]
spec: {containers: [{name: listener, image: "listener:1"}]}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: one, namespace: arc-systems}, spec: {hard: {pods: 1}}}
`

// injected is a StatefulSet whose pod got a container without limits from a
// webhook, before its quota came.
const injected = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 0
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:1", resources: {limits: {memory: 1Mi}}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: db-0, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: b, controller: true}]}
spec: {containers: [{name: db, image: "db:1", resources: {limits: {memory: 1Mi}}}, {name: agent, image: "agent:1"}]}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {limits.memory: 1Gi}}}
`

// TestLiveCommands runs no controllers, and gives quotas their status itself.
func TestLiveCommands(t *testing.T) {
	c := ownCluster(t, cluster.Options{Audit: true})
	for _, name := range []string{"ci", "arc-systems", "meshed"} {
		newNamespace(t, c, name)
	}
	must(t, c.Apply(t.Context(), "", runnerSet))
	must(t, c.Apply(t.Context(), "meshed", injected))
	markUsedUp(t, c, "arc-systems", "one")

	t.Run("doctor", func(t *testing.T) {
		for namespace, want := range map[string]string{
			"ci":     `builds-runner {Running:0 Pending:0 Missing:1} pods "builds-runner-xxxxx" is forbidden: failed quota: team: must specify limits.memory for: runner`,
			"meshed": `db {Running:1 Pending:0 Missing:0} pods "db-0" is forbidden: failed quota: team: must specify limits.memory for: agent`,
		} {
			found, exit := podtailorJSON(t, c.Kubeconfig, "doctor", "-n", namespace)
			var got []string
			for _, pod := range found.Pods {
				got = append(got, fmt.Sprintf("%s %+v %s", pod.Name, *pod.Observed, firstError(pod).Message))
			}
			if diff := cmp.Diff([]string{want}, got); diff != "" || exit != 1 {
				t.Errorf("%s: exit %d\n%s", namespace, exit, diff)
			}
		}
		log, err := os.ReadFile(c.AuditLog)
		must(t, err)
		lists := 0
		for line := range strings.Lines(string(log)) {
			if strings.Contains(line, `"userAgent":"podtailor/`) && strings.Contains(line, `"resource":"statefulsets"`) {
				lists++
			}
		}
		if lists != 2 {
			t.Errorf("two runs listed StatefulSets %d times", lists)
		}
	})

	t.Run("explain and fix", func(t *testing.T) {
		values := tempFile(t, "values.yaml", "")
		args := []string{"testdata/live-chart", "-n", "ci", "-f", values, "--live"}
		explained, exit := podtailorJSON(t, c.Kubeconfig, append([]string{"explain"}, args...)...)
		if setting := explained.Pods[0].Containers[0].Setting; exit != 1 || setting == nil || setting.Path != "worker.resources" {
			t.Errorf("explain: exit %d, setting %+v", exit, setting)
		}
		fixed := podtailor(t, c.Kubeconfig, append([]string{"fix", "--write", "--size", "limits.memory=64Mi"}, args...)...)
		written, err := os.ReadFile(values)
		must(t, err)
		if diff := cmp.Diff("worker:\n  resources:\n    limits:\n      memory: 64Mi\n", string(written)); diff != "" || fixed.exit != 0 {
			t.Errorf("fix: %+v\n%s", fixed, diff)
		}
	})
}

func markUsedUp(t *testing.T, c *cluster.Cluster, namespace, name string) {
	t.Helper()
	quotas := c.Client.CoreV1().ResourceQuotas(namespace)
	q, err := quotas.Get(t.Context(), name, metav1.GetOptions{})
	must(t, err)
	q.Status = corev1.ResourceQuotaStatus{Hard: q.Spec.Hard, Used: q.Spec.Hard}
	_, err = quotas.UpdateStatus(t.Context(), q, metav1.UpdateOptions{})
	must(t, err)
}
