package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gomodules.xyz/jsonpatch/v2"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

func TestMain(m *testing.M) {
	if err := goOffline(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

const (
	podSpec    = `{containers: [{name: app, image: "registry.test/app:1"}]}`
	pod        = "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {app: web}}, spec: " + podSpec + "}"
	deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {metadata: {labels: {app: web}}, spec: " + podSpec + "}}}"
)

// scene is one object, by default the pod, created in namespace shop.
type scene struct {
	policies, objects []string
	config            map[string]string
	object            string
	// labels are the namespace's, and user sends the request. Each is unknown when empty.
	labels map[string]string
	user   string
	limit  time.Duration
	want   []string
}

func toJSON(t *testing.T, documents ...string) []json.RawMessage {
	t.Helper()
	var out []json.RawMessage
	for _, document := range documents {
		data, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatalf("%v in %s", err, document)
		}
		out = append(out, data)
	}
	return out
}

// play takes the object through every step, and lists what was said and changed.
func (s scene) play(t *testing.T) []string {
	t.Helper()
	if s.limit == 0 {
		s.limit = time.Minute
	}
	c, loaded := newCluster(wire.Load{Policies: toJSON(t, s.policies...), Objects: toJSON(t, s.objects...), Config: s.config}, s.limit)
	if loaded.Refusal != nil {
		return []string{fmt.Sprintf("refused %d: %s", loaded.Refusal.Index, loaded.Refusal.Message)}
	}
	request := wire.Request{
		Object: toJSON(t, pod)[0], Resource: metav1.GroupVersionResource{Version: "v1", Resource: "pods"}, NamespaceKnown: s.labels != nil,
		Namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: s.labels}},
	}
	if s.labels == nil {
		request.Namespace.Labels = map[string]string{corev1.LabelMetadataName: "shop"}
	}
	if s.object != "" {
		request.Object = toJSON(t, s.object)[0]
	}
	if s.object == deployment {
		request.Resource.Group, request.Resource.Resource = "apps", "deployments"
	}
	if s.user != "" {
		request.User = &authenticationv1.UserInfo{Username: s.user}
	}
	var said []string
	for _, request.Step = range loaded.Steps {
		response := c.answer(request)
		for _, f := range response.Findings {
			if f.UnknownNamespace {
				f.Message += "depends on the namespace"
			}
			said = append(said, string(f.Severity)+" "+f.Message)
			if f.Hint != "" {
				said = append(said, "hint "+f.Hint)
			}
		}
		for _, text := range response.Assumptions {
			said = append(said, "assumes "+text)
		}
		if response.Skipped && request.Step != wire.Validate {
			said = append(said, fmt.Sprint(request.Step, " is not called"))
		}
		if response.Unordered != nil {
			said = append(said, fmt.Sprint("unordered ", response.Unordered))
		}
		if response.Object == nil {
			continue
		}
		patch, err := jsonpatch.CreatePatch(request.Object, response.Object)
		if err != nil {
			t.Fatal(err)
		}
		for _, operation := range patch {
			kind, _, _ := strings.Cut(string(request.Step), "-")
			said = append(said, fmt.Sprintf("%s %s %s %v", kind, operation.Operation, operation.Path, operation.Value))
		}
		request.Object = response.Object
	}
	return said
}

func playAll(t *testing.T, scenes map[string]scene) {
	t.Helper()
	for name, s := range scenes {
		t.Run(name, func(t *testing.T) {
			if got := s.play(t); !cmp.Equal(s.want, got) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(s.want, "\n"))
			}
		})
	}
}

func one(text string) []string { return []string{text} }
