package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/profile"
)

type fakeCluster struct {
	set      *profile.Set
	unsynced bool
	// misses is how many more times the namespace is not found.
	misses int
}

func (c *fakeCluster) Synced() bool                                             { return !c.unsynced }
func (c *fakeCluster) Profiles() *profile.Set                                   { return c.set }
func (c *fakeCluster) LimitRanges(context.Context, string) []*corev1.LimitRange { return nil }

func (c *fakeCluster) Namespace(_ context.Context, name string) profile.Namespace {
	c.misses--
	return profile.Namespace{Name: name, Labels: map[string]string{"env": "prod"}, Known: c.misses < 0}
}

func newHandler(t testing.TB) (*Handler, *fakeCluster) {
	t.Helper()
	objects, _ := manifest.Read("p", []byte(`{apiVersion: podtailor.dev/v1alpha1, kind: ClusterPodProfile, metadata: {name: p}, spec: {
namespaceSelector: {matchLabels: {env: prod}}, tolerations: [{key: gpu}],
containers: [{name: "*", override: {limits: {a.io/gpu: 1}}, remove: [limits.cpu]}]}}`))
	p, err := profile.Read(objects[0])
	if err != nil {
		t.Fatal(err)
	}
	cluster := &fakeCluster{set: profile.NewSet([]*profile.Profile{p})}
	return NewHandler(cluster, "podtailor-system", slog.New(slog.DiscardHandler)), cluster
}

const review = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "u1", "dryRun": true,
"operation": "CREATE", "resource": {"version": "v1", "resource": "pods"}, "namespace": "shop", "object": {
"metadata": {"annotations": {"a": "b"}}, "spec": {"tolerations": [{"key": "a"}], "containers": [{"name": "app", "invented": 9007199254740993,
"resources": {"invented": "kept", "requests": {"cpu": "1"}, "limits": {"cpu": "1", "memory": "1Gi"}}}]}}}}`

func call(t *testing.T, h *Handler, body string) *admissionv1.AdmissionResponse {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodPost, Path, strings.NewReader(body)))
	var answer admissionv1.AdmissionReview
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || answer.Kind != "AdmissionReview" || !answer.Response.Allowed || answer.Response.UID != "u1" {
		t.Fatalf("answered %d: %s", w.Code, w.Body)
	}
	return answer.Response
}

func TestPatchTouchesOnlyWhatChanges(t *testing.T) {
	h, cluster := newHandler(t)
	cluster.misses = 3
	type operation struct {
		Op, Path string
		Value    any
	}
	var operations []operation
	if err := json.Unmarshal(call(t, h, review).Patch, &operations); err != nil {
		t.Fatal(err)
	}
	operations[0].Value = nil
	want := []operation{
		{"add", "/metadata/annotations/podtailor.dev~1changes", nil},
		{"add", "/spec/containers/0/resources", map[string]any{
			"invented": "kept", "requests": map[string]any{"cpu": "1"}, "limits": map[string]any{"a.io/gpu": "1", "memory": "1Gi"},
		}},
		{"add", "/spec/tolerations", []any{map[string]any{"key": "a"}, map[string]any{"key": "gpu"}}},
	}
	if diff := cmp.Diff(want, operations); diff != "" {
		t.Error(diff)
	}
}

func TestSomeRequestsAreLeftAlone(t *testing.T) {
	h, _ := newHandler(t)
	for _, change := range [][2]string{
		{"CREATE", "UPDATE"}, {`"pods"`, `"services"`}, {`"dryRun": true`, `"subResource": "binding"`},
		{"shop", "kube-system"}, {"shop", "podtailor-system"}, {`"a": "b"`, `"kubernetes.io/config.mirror": "x"`},
	} {
		if got := call(t, h, strings.Replace(review, change[0], change[1], 1)); got.Patch != nil || got.Warnings != nil {
			t.Errorf("with %s: %s %q", change[1], got.Patch, got.Warnings)
		}
	}
}

func TestTroubleAdmitsThePodWithAWarning(t *testing.T) {
	const none = "podtailor: no profile was applied to this pod: "
	for want, breakIt := range map[string]func(*fakeCluster){
		none + "the webhook has a bug; see its log":                                                        func(c *fakeCluster) { c.set = nil },
		none + "the webhook has not read the profiles yet":                                                 func(c *fakeCluster) { c.unsynced = true },
		`podtailor: ClusterPodProfile p was not applied: the labels of namespace "shop" are not known yet`: func(c *fakeCluster) { c.misses = 1e6 },
	} {
		h, cluster := newHandler(t)
		breakIt(cluster)
		if got := call(t, h, review); got.Patch != nil || got.PatchType != nil || fmt.Sprint(got.Warnings) != "["+want+"]" {
			t.Errorf("got %s %q, want %q", got.Patch, got.Warnings, want)
		}
	}
}

func TestMisshapenPodIsAdmittedWithAWarning(t *testing.T) {
	h, _ := newHandler(t)
	for _, c := range []struct{ from, to, want string }{
		{`"containers": [`, `"initContainers": "text", "containers": [`, "the request holds no pod"},
		{`[{"key": "a"}]`, `[{"key": 1}]`, "the webhook's patch does not give a pod"},
	} {
		got := call(t, h, strings.Replace(review, c.from, c.to, 1))
		if got.Patch != nil || fmt.Sprint(got.Warnings) != "[podtailor: no profile was applied to this pod: "+c.want+"]" {
			t.Errorf("with %s: got %s %q", c.to, got.Patch, got.Warnings)
		}
	}
}

func TestMalformedAnnotationWarnsAndTheRestApplies(t *testing.T) {
	h, _ := newHandler(t)
	got := call(t, h, strings.Replace(review, `"a": "b"`, `"resources.podtailor.dev/app": "cpu"`, 1))
	want := `[podtailor: annotation "resources.podtailor.dev/app" is ignored: "cpu" is not KEY=QUANTITY or KEY-]`
	if got.Patch == nil || fmt.Sprint(got.Warnings) != want {
		t.Errorf("got %s %q", got.Patch, got.Warnings)
	}
}

func TestUnreadableRequestsGetAnHTTPError(t *testing.T) {
	h, _ := newHandler(t)
	huge := make([]byte, MaxBody+1)
	declared := bytes.NewReader(huge)
	for _, c := range []struct {
		method string
		body   io.Reader
		want   string
	}{
		{http.MethodPost, declared, "413 the request is larger than the limit of 7 MiB"},
		{http.MethodPost, io.MultiReader(bytes.NewReader(huge)), "413 the request is larger than the limit of 7 MiB"},
		{http.MethodPost, strings.NewReader("{}"), "400 the request is not an AdmissionReview"},
		{http.MethodPost, strings.NewReader(strings.Repeat("[", 1e6)), "400 the request is not an AdmissionReview"},
		{
			http.MethodPost, strings.NewReader(reviewOf(`{"spec": {"containers": [` + strings.Repeat("{},", maxValues/2) + "{}]}}")),
			"413 the request has more than the limit of 100000 commas and opening braces",
		},
		{http.MethodGet, nil, "405 POST an AdmissionReview"},
	} {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(c.method, Path, c.body))
		if got := fmt.Sprint(w.Code, " ", strings.TrimSpace(w.Body.String())); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	if declared.Len() != len(huge) {
		t.Error("a body declared too large was read")
	}
}

func TestWebhookLinksNoEngine(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "podtailor.dev/podtailor/cmd/podtailor-webhook").Output()
	if err != nil || !bytes.Contains(out, []byte("sigs.k8s.io/controller-runtime/pkg/manager\n")) {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	if heavy := regexp.MustCompile(`(?m)^(helm\.sh|k8s\.io/kubernetes|github\.com/(open-policy-agent|kyverno|google/cel-go))/.*`).Find(out); heavy != nil {
		t.Errorf("the webhook links %s", heavy)
	}
}
