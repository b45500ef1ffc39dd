package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
	"podtailor.dev/podtailor/internal/webhook"
	"podtailor.dev/podtailor/internal/webhook/webhooktest"
	"podtailor.dev/podtailor/test/cluster"
)

// thousandProfiles are all candidates for a pod in "shop": half are in that
// namespace and half cluster-wide. One of each half selects webhookPod.
func thousandProfiles() string {
	var documents []string
	for i := range 500 {
		const text = `{apiVersion: podtailor.dev/v1alpha1, kind: %s, metadata: {name: p%d%s}, spec: {podSelector: {matchLabels: {app: app-%[2]d}}, %[4]s}}`
		documents = append(documents,
			fmt.Sprintf(text, "PodProfile", i, ", namespace: shop", `containers: [{name: "*", default: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}}]`),
			fmt.Sprintf(text, "ClusterPodProfile", i, "", `containers: [{name: "*", remove: [limits.cpu]}], tolerations: [{key: spot, operator: Exists}]`))
	}
	return strings.Join(documents, "\n---\n")
}

func webhookPod(b *testing.B) *corev1.Pod {
	var pod corev1.Pod
	succeed(b, yaml.UnmarshalStrict([]byte(`
metadata: {generateName: web-, labels: {app: app-7, tier: web}}
spec:
  initContainers: [{name: agent, image: example.com/agent:1, command: [cp, -r, /agent, /shared], volumeMounts: [{name: shared, mountPath: /shared}]}]
  containers:
  - name: app
    image: example.com/app:1
    env: [{name: MODE, value: production}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
    ports: [{name: http, containerPort: 8080}]
    readinessProbe: {httpGet: {path: /ready, port: http}}
    resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}}
    volumeMounts: [{name: shared, mountPath: /shared}]
  volumes: [{name: shared, emptyDir: {}}]`), &pod))
	return &pod
}

func succeed(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

type fixedCluster struct{ set *profile.Set }

func (fixedCluster) Synced() bool                                             { return true }
func (c fixedCluster) Profiles() *profile.Set                                 { return c.set }
func (fixedCluster) LimitRanges(context.Context, string) []*corev1.LimitRange { return nil }

func (fixedCluster) Namespace(_ context.Context, name string) profile.Namespace {
	return profile.Namespace{Name: name, Known: true}
}

// BenchmarkWebhookHandler times a call from its body to its answer.
func BenchmarkWebhookHandler(b *testing.B) {
	objects, err := manifest.Read("profiles", []byte(thousandProfiles()))
	succeed(b, err)
	profiles := make([]*profile.Profile, len(objects))
	for i, o := range objects {
		profiles[i], err = profile.Read(o)
		succeed(b, err)
	}
	handler := webhook.NewHandler(fixedCluster{profile.NewSet(profiles)}, webhooktest.Namespace, slog.New(slog.DiscardHandler))
	pod, err := json.Marshal(webhookPod(b))
	succeed(b, err)
	body := fmt.Appendf(nil, `{"request": {"operation": "CREATE", "resource": {"version": "v1", "resource": "pods"}, "namespace": "shop", "object": %s}}`, pod)

	var times []time.Duration
	b.ReportAllocs()
	for b.Loop() {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, webhook.Path, bytes.NewReader(body))
		start := time.Now()
		handler.ServeHTTP(w, r)
		if times = append(times, time.Since(start)); !bytes.Contains(w.Body.Bytes(), []byte("JSONPatch")) {
			b.Fatalf("no patch: %s", w.Body)
		}
	}
	slices.Sort(times)
	b.ReportMetric(median(times).Seconds()*1e3, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
}

// BenchmarkWebhookCreation creates pods through a real API server, by turns under
// podtailor's webhook, one that does nothing, and one that adds a fixed label.
func BenchmarkWebhookCreation(b *testing.B) {
	if peer(b, "helm"); os.Getenv(cluster.AssetsVariable) == "" {
		b.Skipf("$%s is not set", cluster.AssetsVariable)
	}
	ctx := b.Context()
	c, err := cluster.Start(ctx, cluster.Options{})
	succeed(b, err)
	b.Cleanup(func() { succeed(b, c.Stop()) })
	for _, namespace := range []string{"shop", "idle", "trivial"} {
		succeed(b, c.Apply(ctx, namespace, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"))
	}
	release := webhooktest.Install(b, c, program(b, "podtailor-webhook"), "../../charts/podtailor", "--set=webhook.excludedNamespaces={idle,trivial}")
	succeed(b, c.Apply(ctx, "", thousandProfiles()))
	replica := release.Start()
	webhooktest.AddOther(b, c, "idle", "idle", "")
	// What the server itself spends on any patch.
	webhooktest.AddOther(b, c, "trivial", "trivial", `[{"op": "add", "path": "/metadata/labels/seen", "value": "yes"}]`)
	// Neither is behind the balancer.
	_, err = c.Client.AdmissionregistrationV1().MutatingWebhookConfigurations().Patch(ctx, webhooktest.Name, types.JSONPatchType,
		fmt.Appendf(nil, `[{"op": "add", "path": "/webhooks/0/clientConfig/url", "value": %q}]`, replica.URL()), metav1.PatchOptions{})
	succeed(b, err)
	succeed(b, c.Await(ctx, "each profile's status", func(context.Context) error {
		if !strings.Contains(replica.Metrics(), `workqueue_depth{controller="status",name="status",priority="0"} 0`) {
			return errors.New("some are queued")
		}
		return nil
	}))

	patched, unselected := webhookPod(b), webhookPod(b)
	unselected.Labels["app"] = "other"
	create := func(namespace string, pod *corev1.Pod, wantLimit bool) time.Duration {
		start := time.Now()
		stored, err := c.Client.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
		took := time.Since(start)
		if succeed(b, err); stored.Spec.Containers[0].Resources.Limits.Cpu().IsZero() == wantLimit {
			b.Fatalf("in %s, the pod has %v", namespace, stored.Spec.Containers[0].Resources)
		}
		return took
	}
	var idle, trivial, changed, unchanged []time.Duration
	for b.Loop() {
		idle = append(idle, create("idle", patched, true))
		changed = append(changed, create("shop", patched, false))
		trivial = append(trivial, create("trivial", patched, true))
		unchanged = append(unchanged, create("shop", unselected, true))
	}
	b.ReportMetric(median(idle).Seconds()*1e3, "idle-ms")
	b.ReportMetric(float64(median(changed))/float64(median(idle)), "patched/idle")
	b.ReportMetric(float64(median(unchanged))/float64(median(idle)), "unchanged/idle")
	b.ReportMetric(float64(median(trivial))/float64(median(idle)), "trivial/idle")
	if m := regexp.MustCompile(`(?m)^process_resident_memory_bytes (.+)`).FindStringSubmatch(replica.Metrics()); m != nil {
		resident, err := strconv.ParseFloat(m[1], 64)
		succeed(b, err)
		b.ReportMetric(resident/(1<<20), "resident-MiB")
	}
}
