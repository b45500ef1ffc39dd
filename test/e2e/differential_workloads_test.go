package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

// witnessRules make admission write down what it sees of a pod, in an
// annotation that a real pod keeps and that podtailor prints in a warning.
const witnessRules = `
apiVersion: v1
kind: Namespace
metadata: {name: workloads}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: range}, spec: {limits: [{type: Container, default: {memory: 128Mi}, defaultRequest: {cpu: 10m}}]}}
---
{apiVersion: v1, kind: Node, metadata: {name: a}}
---
{apiVersion: v1, kind: Node, metadata: {name: b}, spec: {unschedulable: true}}
---
{apiVersion: v1, kind: Node, metadata: {name: c}, spec: {taints: [{key: reserved, effect: NoSchedule}]}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: witness}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >
        Object{metadata: Object.metadata{annotations: {'seen': (
          ['user=' + request.userInfo.username, 'name=' + string(object.metadata.?name.orValue('')), 'restart=' + string(object.spec.restartPolicy),
           'hostname=' + string(object.spec.?hostname.orValue('')), 'subdomain=' + string(object.spec.?subdomain.orValue(''))] +
          request.userInfo.groups.map(g, 'group=' + g) +
          object.metadata.labels.map(k, 'label=' + string(k)) +
          object.metadata.?annotations.orValue({}).map(k, 'annotation=' + string(k)) +
          object.metadata.?finalizers.orValue([]).map(f, 'finalizer=' + string(f)) +
          object.metadata.ownerReferences.map(o, 'owner=' + string(o.apiVersion) + '/' + string(o.kind)) +
          object.spec.tolerations.map(t, 'toleration=' + string(t.key) + ':' + string(t.?tolerationSeconds.orValue(0))) +
          object.spec.volumes.map(v, 'volume=' + (has(v.projected) ? 'token' : string(v.name))) +
          object.spec.containers[0].?env.orValue([]).map(e, 'env=' + string(e.name))
        ).join(' ')}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: witness}
spec: {policyName: witness}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: witness}
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  validations: [{expression: "false", messageExpression: "'seen: ' + string(object.metadata.annotations.seen)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: witness}
spec: {policyName: witness, validationActions: [Warn]}
`

func workload(apiVersion, kind, name, spec string) string {
	restart := "Always"
	if apiVersion == "batch/v1" {
		restart = "Never"
	}
	template := fmt.Sprintf(`template: {metadata: {labels: {app: %s}, annotations: {note: kept}}, spec: {restartPolicy: %s,
  initContainers: [{name: init, image: "init:1"}], containers: [{name: app, image: "app:1", resources: {limits: {cpu: 0.5}}}]}}`, name, restart)
	spec = strings.NewReplacer("TEMPLATE", template, "SELECTOR", "selector: {matchLabels: {app: "+name+"}}").Replace(spec)
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", apiVersion, kind, name, spec)
}

// TestControllersMakeThePredictedPods covers every built-in workload kind.
func TestControllersMakeThePredictedPods(t *testing.T) {
	const namespace, kinds = "workloads", 8
	workloads := workload("apps/v1", "Deployment", "deployment", "replicas: 2, SELECTOR, TEMPLATE") +
		workload("apps/v1", "ReplicaSet", "replicaset", "SELECTOR, TEMPLATE") +
		workload("v1", "ReplicationController", "controller", "replicas: 3, TEMPLATE") +
		workload("apps/v1", "DaemonSet", "daemonset", "SELECTOR, TEMPLATE") +
		workload("apps/v1", "StatefulSet", "statefulset", `serviceName: peers, ordinals: {start: 4}, SELECTOR, TEMPLATE,
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`) +
		workload("batch/v1", "Job", "job", "parallelism: 3, completions: 2, TEMPLATE") +
		workload("batch/v1", "Job", "indexed", "completionMode: Indexed, completions: 4, TEMPLATE") +
		workload("batch/v1", "CronJob", "cronjob", `schedule: "@hourly", concurrencyPolicy: Forbid, jobTemplate: {spec: {TEMPLATE}}`)

	c, ctx := ownCluster(t, cluster.Options{ControllerManager: true, APIServerFlags: mutatingPolicyFlags()}), t.Context()
	newNamespace(t, c, namespace)
	must(t, c.Apply(ctx, namespace, witnessRules))
	awaitMutatingPolicies(t, c)
	must(t, c.Apply(ctx, namespace, workloads))
	// A run that was missed starts at once.
	missed := fmt.Sprintf(`{"status": {"lastScheduleTime": %q}}`, time.Now().Add(-2*time.Hour).Format(time.RFC3339))
	_, err := c.Client.BatchV1().CronJobs(namespace).Patch(ctx, "cronjob", types.MergePatchType, []byte(missed), metav1.PatchOptions{}, "status")
	must(t, err)

	found, _ := podtailorJSON(t, "", "check", tempFile(t, "workloads.yaml", workloads), "-n", namespace,
		"--rules", tempFile(t, "rules.yaml", witnessRules), "--kube-version", c.Version)
	if len(found.Pods) != kinds {
		t.Fatalf("podtailor predicted %d pods, want %d", len(found.Pods), kinds)
	}
	for _, predicted := range found.Pods {
		t.Run(predicted.Name, func(t *testing.T) {
			if predicted.Count.Max == nil {
				t.Fatal("the count is unbounded")
			}
			var made []corev1.Pod
			must(t, c.Await(ctx, "the controller", func(ctx context.Context) error {
				list, err := c.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + predicted.Name})
				if made = list.Items; err == nil && (len(made) == 0 || int64(len(made)) != *predicted.Count.Max) {
					return fmt.Errorf("it made %d pods, and podtailor predicted %d", len(made), *predicted.Count.Max)
				}
				return err
			}))
			var seen string
			for _, f := range predicted.Findings {
				if _, text, ok := strings.Cut(f.Message, "seen: "); ok {
					seen = text
				}
			}
			if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(made[0].Annotations["seen"])), slices.Sorted(strings.FieldsSeq(seen))); diff != "" || seen == "" {
				t.Errorf("admission saw different pods (-real +predicted):\n%s", diff)
			}
			predicted.Findings = withSeverity(predicted, result.Error)
			if difference := (answer{verdict: result.Fits, pod: &made[0]}).differenceFrom(predicted); difference != "" {
				t.Error(difference)
			}
		})
	}
}
