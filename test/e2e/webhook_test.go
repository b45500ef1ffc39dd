package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/webhook/webhooktest"
	"podtailor.dev/podtailor/test/cluster"
)

const webhookChart = "../../charts/podtailor"

// webhookCluster is a cluster in which the chart is installed.
type webhookCluster struct {
	*cluster.Cluster
	release *webhooktest.Installation
}

func installWebhook(t *testing.T, options cluster.Options, helmArgs ...string) webhookCluster {
	t.Helper()
	c := ownCluster(t, options)
	return webhookCluster{c, webhooktest.Install(t, c, program(t, "podtailor-webhook"), webhookChart, helmArgs...)}
}

func profileText(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: podtailor.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}", kind, name, spec)
}

// eventually waits until got returns text that holds want.
func (c webhookCluster) eventually(t *testing.T, want string, got func() string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, c.Await(ctx, want, func(context.Context) error {
		if text := got(); !strings.Contains(text, want) {
			return fmt.Errorf("got %s", text)
		}
		return nil
	}))
}

// dryRun returns the pod that the server would store, as JSON, and its warnings or refusal.
func (c webhookCluster) dryRun(t *testing.T, namespace, text string) string {
	t.Helper()
	var pod corev1.Pod
	must(t, yaml.UnmarshalStrict([]byte(text), &pod))
	var said strings.Builder
	config := rest.CopyConfig(c.Config)
	config.WarningHandler = rest.NewWarningWriter(&said, rest.WarningWriterOptions{})
	stored, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods(namespace).Create(t.Context(), &pod, metav1.CreateOptions{DryRun: []string{"All"}})
	if err != nil {
		return said.String() + err.Error()
	}
	return said.String() + asJSON(t, stored.Spec)
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

func (c webhookCluster) storedPods(t *testing.T, namespace string) string {
	t.Helper()
	pods, err := c.Client.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{})
	must(t, err)
	return fmt.Sprintf("%d pods: %s", len(pods.Items), asJSON(t, pods.Items))
}

// stuck returns why the namespace's ReplicaSets cannot make their pods.
func (c webhookCluster) stuck(t *testing.T, namespace string) string {
	t.Helper()
	sets, err := c.Client.AppsV1().ReplicaSets(namespace).List(t.Context(), metav1.ListOptions{})
	must(t, err)
	return fmt.Sprint(sets.Items)
}

const (
	plainPod = "{metadata: {name: p}, spec: {containers: [{name: app, image: app}]}}"
	injector = `[{"op": "add", "path": "/spec/initContainers", "value": [{"name": "agent", "image": "agent"}]}]`
)

// webDeployment is recreated, since no pod here becomes ready for a rolling update.
func webDeployment(annotations string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, strategy: {type: Recreate}, selector: {matchLabels: {app: web}}, template: {
metadata: {labels: {app: web}, annotations: {` + annotations + `}},
spec: {containers: [{name: app, image: app, resources: {limits: {cpu: 500m, memory: 1Gi}}}]}}}}`
}

func TestWebhook(t *testing.T) {
	c := installWebhook(t, cluster.Options{ControllerManager: true}, "--set=webhook.excludedNamespaces={excluded}")
	replica := c.release.Start()

	t.Run("the chart's pods are admitted at the restricted level", func(t *testing.T) {
		c.eventually(t, "2 pods: ", func() string { return c.storedPods(t, webhooktest.Namespace) })
	})
	for _, order := range []string{"a", "z"} {
		for _, cure := range []string{"profile", "annotation"} {
			t.Run("injector "+order+" and quota, cured by "+cure, func(t *testing.T) { c.cureInjected(t, order, cure) })
		}
	}
	for _, order := range []string{"a", "z"} {
		t.Run("injector "+order+" passes the restricted level", func(t *testing.T) { c.secureInjected(t, order) })
	}
	t.Run("a cluster profile mirrors images and adds labels", c.mirrorAndLabel)
	t.Run("a forbidden CPU limit is removed, a LimitRange's too", c.removeForbiddenLimit)
	t.Run("a spawned pod gains limits and tolerations", func(t *testing.T) {
		newNamespace(t, c.Cluster, "spawned")
		must(t, c.Apply(t.Context(), "spawned", profileText("PodProfile", "listeners",
			`{ownerKinds: [AutoscalingListener], containers: [{name: "*", default: {limits: {memory: 128Mi}}}], tolerations: [{key: ci, operator: Exists}]}`)))
		pod := strings.Replace(plainPod, "name: p", "name: p, ownerReferences: [{apiVersion: example.com/v1, kind: AutoscalingListener, name: l, uid: u, controller: true}]", 1)
		for _, want := range []string{`"resources":{"limits":{"memory":"128Mi"},"requests":{"memory":"128Mi"}}`, `{"key":"ci","operator":"Exists"}`} {
			c.eventually(t, want, func() string { return c.dryRun(t, "spawned", pod) })
		}
		if got := c.dryRun(t, "spawned", plainPod); strings.Contains(got, "128Mi") {
			t.Errorf("a pod of no owner was changed: %s", got)
		}
	})
	t.Run("a malformed annotation is a warning", func(t *testing.T) {
		got := c.dryRun(t, "default", strings.Replace(plainPod, "name: p", "name: p, annotations: {resources.podtailor.dev/app: limits.memory=2gb}", 1))
		want := `Warning: podtailor: annotation "resources.podtailor.dev/app" is ignored: "2gb" is not a quantity (did you mean 2G or 2Gi?)` + "\n{"
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s", got)
		}
	})
	t.Run("invalid profiles", c.refuseInvalidProfiles)
	t.Run("status", c.reportStatus)
	t.Run("generated pods", c.agreeWithCheck)
	t.Run("metrics and log", func(t *testing.T) {
		metrics := replica.Metrics()
		for _, want := range []string{`podtailor_webhook_requests_total{result="failed"} 0`, `podtailor_profiles{state="invalid"} 1`, "podtailor_certificate_expiry_timestamp_seconds 1."} {
			if !strings.Contains(metrics, want) {
				t.Errorf("the metrics lack %s", want)
			}
		}
		for line := range strings.Lines(replica.Log()) {
			if !json.Valid([]byte(line)) || strings.Contains(line, "forbidden") {
				t.Errorf("logged %s", line)
			}
		}
	})
}

func (c webhookCluster) cureInjected(t *testing.T, order, cure string) {
	namespace := order + "-" + cure
	newNamespace(t, c.Cluster, namespace)
	webhooktest.AddOther(t, c.Cluster, namespace, namespace, injector)
	must(t, c.Apply(t.Context(), namespace, "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.memory: 8Gi}}}"))
	c.eventually(t, "must specify limits.memory for: agent,app", func() string { return c.dryRun(t, namespace, plainPod) })
	must(t, c.Apply(t.Context(), namespace, webDeployment("")))
	c.eventually(t, "must specify limits.memory for: agent", func() string { return c.stuck(t, namespace) })

	if cure == "profile" {
		must(t, c.Apply(t.Context(), namespace, profileText("PodProfile", "agent", "{ownerKinds: [Deployment], containers: [{name: agent, default: {limits: {memory: 64Mi}}}]}")))
	} else {
		must(t, c.Apply(t.Context(), namespace, webDeployment("resources.podtailor.dev/agent: limits.memory=64Mi")))
	}
	for _, want := range []string{"2 pods: ", `"image":"agent","resources":{"limits":{"memory":"64Mi"}`} {
		c.eventually(t, want, func() string { return c.storedPods(t, namespace) })
	}
}

func (c webhookCluster) removeForbiddenLimit(t *testing.T) {
	const namespace = "no-limit"
	newNamespace(t, c.Cluster, namespace)
	must(t, c.Apply(t.Context(), namespace, `
{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, default: {cpu: 2}}]}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-limit}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: no-limit}}
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  validations: [{expression: "object.spec.containers.all(c, !c.?resources.?limits.?cpu.hasValue())", message: CPU limits throttle}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-limit}
spec: {policyName: no-limit, validationActions: [Deny]}`))
	c.eventually(t, "CPU limits throttle", func() string { return c.dryRun(t, namespace, plainPod) })
	must(t, c.Apply(t.Context(), namespace, webDeployment("")))
	c.eventually(t, "CPU limits throttle", func() string { return c.stuck(t, namespace) })

	must(t, c.Apply(t.Context(), namespace, profileText("PodProfile", "p", `{containers: [{name: "*", remove: [limits.cpu]}]}`)))
	for _, want := range []string{"2 pods: ", `"resources":{"limits":{"memory":"1Gi"},"requests":{"cpu":"500m","memory":"1Gi"}}`} {
		c.eventually(t, want, func() string { return c.storedPods(t, namespace) })
	}
}
