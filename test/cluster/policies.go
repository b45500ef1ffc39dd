package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const markerPolicy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules:
    - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps], resourceNames: [%[1]s]}
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

// AwaitPolicies returns once every ValidatingAdmissionPolicy and binding made
// so far is in force. The server loads them in the background and in order, so
// it adds one more, which concerns nothing else, and waits for its refusal.
func (c *Cluster) AwaitPolicies(ctx context.Context) error {
	name := "marker-" + strings.ToLower(rand.Text())
	if err := c.Apply(ctx, "", fmt.Sprintf(markerPolicy, name)); err != nil {
		return err
	}
	return c.Await(ctx, "admission policies", func(ctx context.Context) error {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}
		_, err := c.Client.CoreV1().ConfigMaps(metav1.NamespaceDefault).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), "denied request") {
			return nil
		}
		return fmt.Errorf("the marker policy has not refused its probe (error: %w)", err)
	})
}
