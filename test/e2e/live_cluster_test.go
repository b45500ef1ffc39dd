package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/test/cluster"
)

const liveRules = `
{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: metered}, spec: {hard: {requests.cpu: "1"}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: metered}, stringData: {token: hunter2-hunter2}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: registries, namespace: metered}, data: {allowed: good.example/}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: registry}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: guarded}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations: [{expression: "object.spec.containers.all(c, c.image.startsWith(params.data.allowed))", message: use our registry}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: registry}
spec: {policyName: registry, validationActions: [Deny], paramRef: {name: registries, namespace: metered, parameterNotFoundAction: Deny}}
`

func liveDeployment(namespace, name string, replicas int, podSpec string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[2]s, namespace: %[1]s}
spec:
  replicas: %[3]d
  selector: {matchLabels: {app: %[2]s}}
  template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s}}
`, namespace, name, replicas, podSpec)
}

const (
	bareContainer = "containers: [{name: app, image: app:1}]"
	cpu400m       = "containers: [{name: app, image: app:1, resources: {requests: {cpu: 400m}}}]"
)

// troubledCluster has one workload in each kind of trouble, and one in none.
func troubledCluster(t *testing.T) *cluster.Cluster {
	t.Helper()
	c := ownCluster(t, cluster.Options{
		ControllerManager: true, Scheduler: true, Audit: true,
		APIServerFlags:         []string{"--disable-admission-plugins=TaintNodesByCondition"},
		ControllerManagerFlags: []string{"--controllers=*,-nodelifecycle"},
	})
	ctx := t.Context()
	for _, name := range []string{"metered", "guarded", "open"} {
		newNamespace(t, c, name)
	}
	for _, node := range []string{
		`{"metadata": {"name": "general"}}`,
		`{"metadata": {"name": "builder", "labels": {"pool": "builders"}}, "spec": {"taints": [{"key": "builder", "effect": "NoSchedule"}]}}`,
	} {
		var n corev1.Node
		must(t, json.Unmarshal([]byte(node), &n))
		must(t, json.Unmarshal([]byte(`{"cpu": "8", "memory": "8Gi", "pods": "99"}`), &n.Status.Allocatable))
		_, err := c.Client.CoreV1().Nodes().Create(ctx, &n, metav1.CreateOptions{})
		must(t, err)
	}
	awaitPods := func(namespace string, n int) {
		must(t, c.Await(ctx, "pods in "+namespace, func(ctx context.Context) error {
			pods, err := c.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
			if err == nil && (len(pods.Items) != n || slices.ContainsFunc(pods.Items, func(p corev1.Pod) bool { return len(p.Status.Conditions) == 0 })) {
				err = fmt.Errorf("%d pods, not all seen by the scheduler", len(pods.Items))
			}
			return err
		}))
	}
	must(t, c.Apply(ctx, "", liveDeployment("guarded", "older", 1, bareContainer)))
	awaitPods("guarded", 1)
	must(t, c.Apply(ctx, "", liveRules))
	must(t, c.AwaitPolicies(ctx))
	must(t, c.Await(ctx, "the quota's status", func(ctx context.Context) error {
		q, err := c.Client.CoreV1().ResourceQuotas("metered").Get(ctx, "team", metav1.GetOptions{})
		if err == nil && len(q.Status.Used) == 0 {
			err = os.ErrNotExist
		}
		return err
	}))
	must(t, c.Apply(ctx, "", liveDeployment("metered", "greedy", 3, cpu400m)+liveDeployment("guarded", "foreign", 1, bareContainer)+
		liveDeployment("open", "healthy", 1, bareContainer)+liveDeployment("open", "builds", 1, "nodeSelector: {pool: builders}, "+bareContainer)))
	helm := exec.CommandContext(ctx, "helm", "install", "shop", "testdata/live-chart", "-n", "metered", "--kubeconfig", c.Kubeconfig, "--set", "password=hunter2-hunter2")
	if out, err := helm.CombinedOutput(); err != nil {
		t.Fatalf("helm install: %v\n%s", err, out)
	}
	awaitPods("metered", 2)
	awaitPods("open", 2)
	must(t, c.Await(ctx, "three refused ReplicaSets", func(ctx context.Context) error {
		sets, err := c.Client.AppsV1().ReplicaSets("").List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		refused, replicas := 0, int32(0)
		for _, set := range sets.Items {
			replicas += set.Status.Replicas
			if len(set.Status.Conditions) > 0 && !strings.Contains(set.Status.Conditions[0].Message, "not yet synced") {
				refused++
			}
		}
		if refused != 3 || replicas != 5 {
			return fmt.Errorf("%d refused, %d replicas", refused, replicas)
		}
		return nil
	}))
	return c
}

// accountWith returns a kubeconfig for a new account with one ClusterRole, bound
// in a namespace, or everywhere for "".
func accountWith(t *testing.T, c *cluster.Cluster, name, role, namespace string) string {
	t.Helper()
	kind := "ClusterRoleBinding"
	if namespace != "" {
		kind = "RoleBinding"
	}
	must(t, c.Apply(t.Context(), "open", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+name+"}}"))
	must(t, c.Apply(t.Context(), namespace, fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: %s},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}, subjects: [{kind: ServiceAccount, namespace: open, name: %[2]s}]}`, kind, name, role)))
	kubeconfig, err := c.KubeconfigFor(t.Context(), "open", name)
	must(t, err)
	return kubeconfig
}
