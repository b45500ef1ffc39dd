package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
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
	const restricted = "securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"
	var documents []string
	for i := range 500 {
		const text = `{apiVersion: podtailor.dev/v1alpha1, kind: %s, metadata: {name: p%d%s}, spec: {podSelector: {matchLabels: {app: app-%[2]d}}, %[4]s}}`
		documents = append(documents,
			fmt.Sprintf(text, "PodProfile", i, ", namespace: shop", `containers: [{name: "*", default: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}, `+restricted+`}]`),
			fmt.Sprintf(text, "ClusterPodProfile", i, "", `containers: [{name: "*", remove: [limits.cpu]}], tolerations: [{key: spot, operator: Exists}], mirrors: [{from: "*", to: mirror.example.com}]`))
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
// podtailor's webhook, one that does nothing, one that adds a fixed label, and one
// that answers with podtailor's patch, canned. The last two show what the server
// itself spends on any patch, and on this one.
func BenchmarkWebhookCreation(b *testing.B) {
	if peer(b, "helm"); os.Getenv(cluster.AssetsVariable) == "" {
		b.Skipf("$%s is not set", cluster.AssetsVariable)
	}
	ctx := b.Context()
	c, err := cluster.Start(ctx, cluster.Options{})
	succeed(b, err)
	b.Cleanup(func() { succeed(b, c.Stop()) })
	for _, namespace := range []string{"shop", "idle", "trivial", "canned"} {
		succeed(b, c.Apply(ctx, namespace, "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}"))
	}
	release := webhooktest.Install(b, c, program(b, "podtailor-webhook"), "../../charts/podtailor", "--set=webhook.excludedNamespaces={idle,trivial,canned}")
	succeed(b, c.Apply(ctx, "", thousandProfiles()))
	replica := release.Start()
	webhooktest.AddOther(b, c, "idle", "idle", "")
	webhooktest.AddOther(b, c, "trivial", "trivial", `[{"op": "add", "path": "/metadata/labels/seen", "value": "yes"}]`)
	// None is behind the balancer.
	_, err = c.Client.AdmissionregistrationV1().MutatingWebhookConfigurations().Patch(ctx, webhooktest.Name, types.JSONPatchType,
		fmt.Appendf(nil, `[{"op": "add", "path": "/webhooks/0/clientConfig/url", "value": %q}]`, replica.URL()), metav1.PatchOptions{})
	succeed(b, err)
	succeed(b, c.Await(ctx, "each profile's status", func(context.Context) error {
		if !strings.Contains(replica.Metrics(), `workqueue_depth{controller="status",name="status",priority="0"} 0`) {
			return errors.New("some are queued")
		}
		return nil
	}))

	selected, unselected := webhookPod(b), webhookPod(b)
	unselected.Labels["app"] = "other"
	patched, err := c.Client.CoreV1().Pods("shop").Create(ctx, selected, metav1.CreateOptions{})
	succeed(b, err)
	webhooktest.AddOther(b, c, "canned", "canned", patchTo(b, patched))
	succeed(b, c.Await(ctx, "the canned patch", func(ctx context.Context) error {
		pod, err := c.Client.CoreV1().Pods("canned").Create(ctx, selected, metav1.CreateOptions{})
		if err == nil && !maps.Equal(pod.Annotations, patched.Annotations) {
			err = errors.New("not applied")
		}
		return err
	}))

	cases := []struct {
		name, namespace string
		pod             *corev1.Pod
		keepsLimit      bool
	}{
		{"idle", "idle", selected, true}, {"trivial", "trivial", selected, true}, {"canned", "canned", selected, false},
		{"patched", "shop", selected, false}, {"unchanged", "shop", unselected, true},
	}
	// A creation leaves the server work to do, so no case always follows the same one.
	order, times := rand.New(rand.NewPCG(1, 1)), map[string][]time.Duration{}
	for b.Loop() {
		for _, i := range order.Perm(len(cases)) {
			turn, start := cases[i], time.Now()
			stored, err := c.Client.CoreV1().Pods(turn.namespace).Create(ctx, turn.pod, metav1.CreateOptions{})
			times[turn.name] = append(times[turn.name], time.Since(start))
			if succeed(b, err); stored.Spec.Containers[0].Resources.Limits.Cpu().IsZero() == turn.keepsLimit {
				b.Fatalf("the %s pod has %v", turn.name, stored.Spec.Containers[0].Resources)
			}
		}
	}
	idle := median(times["idle"])
	b.ReportMetric(idle.Seconds()*1e3, "idle-ms")
	for _, turn := range cases[1:] {
		b.ReportMetric(float64(median(times[turn.name]))/float64(idle), turn.name+"/idle")
	}
	b.ReportMetric(float64(median(times["patched"]))/float64(median(times["canned"])), "patched/canned")
	if m := regexp.MustCompile(`(?m)^process_resident_memory_bytes (.+)`).FindStringSubmatch(replica.Metrics()); m != nil {
		resident, err := strconv.ParseFloat(m[1], 64)
		succeed(b, err)
		b.ReportMetric(resident/(1<<20), "resident-MiB")
	}
}

// patchTo is the patch with which podtailor's webhook made pod of webhookPod.
func patchTo(b *testing.B, pod *corev1.Pod) string {
	add := func(path string, value any) map[string]any {
		return map[string]any{"op": "add", "path": path, "value": value}
	}
	patch, err := json.Marshal([]map[string]any{
		add("/metadata/annotations", pod.Annotations), add("/spec/initContainers/0/resources", pod.Spec.InitContainers[0].Resources),
		add("/spec/containers/0/resources", pod.Spec.Containers[0].Resources), add("/spec/tolerations", pod.Spec.Tolerations),
	})
	succeed(b, err)
	return string(patch)
}
