package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podtailor.dev/podtailor/test/cluster"
)

// echoClaims refuses every claim, and says what it saw of it.
const echoClaims = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: echo}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims]}]}
  validations:
  - expression: "false"
    messageExpression: >-
      [object.metadata.name, object.spec.storageClassName, object.spec.volumeMode, object.metadata.labels.?app.orValue("-"),
      object.metadata.labels.tier, dyn(request.userInfo.username)].map(word, string(word)).join(" ")
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: echo}
spec: {policyName: echo, validationActions: [Deny]}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: example.com/disk}
`

// TestClaimsAgreeWithTheControllers holds predicted claims, and their requesters, to
// those that the StatefulSet and ephemeral volume controllers send.
func TestClaimsAgreeWithTheControllers(t *testing.T) {
	c := ownCluster(t, cluster.Options{ControllerManager: true})
	must(t, c.Apply(t.Context(), "", echoClaims))
	must(t, c.AwaitPolicies(t.Context()))
	const claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	for namespace, workload := range map[string]string{
		"stateful": `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {ordinals: {start: 3}, selector: {matchLabels: {app: db}},
template: {metadata: {labels: {app: db}}, spec: {` + bareContainer + `}}, volumeClaimTemplates: [{metadata: {name: data, labels: {tier: gold}}, ` + claim + `}]}}`,
		"ephemeral": `{apiVersion: v1, kind: Pod, metadata: {name: job, labels: {app: job}}, spec: {` + bareContainer + `,
volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {metadata: {labels: {tier: tin}}, ` + claim + `}}}]}}`,
	} {
		newNamespace(t, c, namespace)
		found, _ := podtailorJSON(t, c.Kubeconfig, "check", tempFile(t, "app.yaml", workload), "-n", namespace, "--live")
		predicted := firstError(found.Pods[0]).Message
		if !strings.Contains(predicted, " fast Filesystem ") {
			t.Fatalf("%s: predicted %q", namespace, predicted)
		}
		must(t, c.Apply(t.Context(), namespace, workload))
		must(t, c.Await(t.Context(), predicted, func(ctx context.Context) error {
			events, err := c.Client.CoreV1().Events(namespace).List(ctx, metav1.ListOptions{})
			if err == nil && !slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.HasSuffix(e.Message, predicted) }) {
				err = fmt.Errorf("the events are %v", events.Items)
			}
			return err
		}))
	}
}
