package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/test/cluster"
)

// mutatingPolicyFlags serve MutatingAdmissionPolicy, which is beta in 1.34.
func mutatingPolicyFlags() []string {
	return []string{"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"}
}

// awaitMutatingPolicies is Cluster.AwaitPolicies for the mutating ones.
func awaitMutatingPolicies(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	must(t, c.Apply(t.Context(), "", `
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: marker}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps], resourceNames: [marker]}]
  mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{immutable: true}"}}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: marker}
spec: {policyName: marker}
`))
	must(t, c.Await(t.Context(), "mutating policies", func(ctx context.Context) error {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "marker"}}
		probe, err := c.Client.CoreV1().ConfigMaps(metav1.NamespaceDefault).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err == nil && probe.Immutable == nil {
			return errors.New("the marker policy has not changed its probe")
		}
		return err
	}))
}

// oracle is a control plane that judges pods. It has no controllers, so a
// quota's status stays as it was given.
type oracle struct{ *cluster.Cluster }

// answer is what the control plane did with a pod.
type answer struct {
	verdict result.Verdict
	message string
	// pod is as admitted, or nil when it was refused.
	pod            *corev1.Pod
	policyWarnings []string
}

// schedulingNamespace has no rules. Admitted pods are scheduled there, where
// they use up no quota.
const schedulingNamespace = "scheduling"

func newOracle(t *testing.T) oracle {
	t.Helper()
	o := oracle{ownCluster(t, cluster.Options{Scheduler: true, APIServerFlags: mutatingPolicyFlags()})}
	newNamespace(t, o.Cluster, schedulingNamespace)
	return o
}

func (o oracle) install(t *testing.T, shared string, rules []tree) {
	t.Helper()
	ctx := t.Context()
	must(t, o.Apply(ctx, "", shared+stream(rules...)))
	for _, rule := range rules {
		if metadata := rule["metadata"].(tree); rule["kind"] == "ResourceQuota" {
			status, err := json.Marshal(tree{"status": rule["status"]})
			must(t, err)
			_, err = o.Client.CoreV1().ResourceQuotas(metadata["namespace"].(string)).
				Patch(ctx, metadata["name"].(string), types.MergePatchType, status, metav1.PatchOptions{}, "status")
			must(t, err)
		}
	}
	awaitMutatingPolicies(t, o.Cluster)
	must(t, o.AwaitPolicies(ctx))
}

// judge sends the pod as it is spelled, which a typed client would not.
func (o oracle) judge(t *testing.T, namespace string, pod tree) answer {
	t.Helper()
	body, err := json.Marshal(pod)
	must(t, err)
	response := o.Client.CoreV1().RESTClient().Post().Namespace(namespace).Resource("pods").
		Param("dryRun", metav1.DryRunAll).Param("fieldValidation", metav1.FieldValidationStrict).
		SetHeader("Content-Type", "application/json").Body(body).Do(t.Context())
	a := answer{pod: &corev1.Pod{}}
	if refusal, ok := errors.AsType[*apierrors.StatusError](response.Error()); ok {
		return answer{verdict: result.Refused, message: refusal.Error()}
	}
	must(t, response.Into(a.pod))
	for _, warning := range response.Warnings() {
		if strings.Contains(warning.Text, "ValidatingAdmissionPolicy") {
			a.policyWarnings = append(a.policyWarnings, warning.Text)
		}
	}
	a.verdict, a.message = o.schedule(t, a.pod)
	return a
}

// schedule shows one pod at a time to the scheduler, so that it finds the nodes empty.
func (o oracle) schedule(t *testing.T, admitted *corev1.Pod) (result.Verdict, string) {
	t.Helper()
	ctx, pods := t.Context(), o.Client.CoreV1().Pods(schedulingNamespace)
	pod, err := pods.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: admitted.Name, Labels: admitted.Labels}, Spec: admitted.Spec}, metav1.CreateOptions{})
	must(t, err)
	defer func() { must(t, pods.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0))) }()
	changes, err := pods.Watch(ctx, metav1.ListOptions{
		FieldSelector:   fields.OneTermEqualSelector(metav1.ObjectNameField, pod.Name).String(),
		ResourceVersion: pod.ResourceVersion, TimeoutSeconds: new(int64(120)),
	})
	must(t, err)
	defer changes.Stop()
	for change := range changes.ResultChan() {
		changed, ok := change.Object.(*corev1.Pod)
		if !ok {
			t.Fatalf("watch %s: %v", pod.Name, change.Object)
		}
		if changed.Spec.NodeName != "" {
			return result.Fits, "on " + changed.Spec.NodeName
		}
		for _, condition := range changed.Status.Conditions {
			// A scheduler that has just started may not have seen the nodes yet.
			if condition.Reason == corev1.PodReasonUnschedulable && !strings.HasPrefix(condition.Message, "no nodes available") {
				return result.Unschedulable, condition.Message
			}
		}
	}
	t.Fatalf("the scheduler gave no answer for %s", pod.Name)
	return "", ""
}
