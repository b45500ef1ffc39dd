package live

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// answer is a server's status code and body.
type answer struct {
	code int
	body string
}

func listOf(kind, metadata string, items ...string) answer {
	return answer{200, fmt.Sprintf(`{"apiVersion": "v1", "kind": "%sList", "metadata": {%s}, "items": [%s]}`, kind, metadata, strings.Join(items, ","))}
}

func failure(code int, reason metav1.StatusReason, metadata string) answer {
	return answer{code, fmt.Sprintf(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q, "message": "no luck", "metadata": {%s}}`, code, reason, metadata)}
}

// snapshotOf takes the snapshot of a small server with some other answers, by
// path and continue token, and returns its text or the error's.
func snapshotOf(t *testing.T, answers map[string]answer) string {
	t.Helper()
	usual := map[string]answer{
		"/version": {200, `{"gitVersion": "v1.34.3"}`},
		"/api":     {200, `{"versions": ["v1"]}`},
		"/api/v1": {200, `{"groupVersion": "v1", "resources": [{"name": "namespaces", "kind": "Namespace", "verbs": ["list"]},
			{"name": "serviceaccounts", "kind": "ServiceAccount", "namespaced": true, "verbs": ["list"]}]}`},
		"/apis": {200, `{"groups": [{"name": "karpenter.sh", "versions": [{"groupVersion": "karpenter.sh/v1", "version": "v1"}]},
			{"name": "metrics.k8s.io", "versions": [{"groupVersion": "metrics.k8s.io/v1beta1", "version": "v1beta1"}]}]}`},
		"/apis/karpenter.sh/v1":        {200, `{"groupVersion": "karpenter.sh/v1", "resources": [{"name": "nodepools", "kind": "NodePool", "verbs": ["list"]}]}`},
		"/apis/metrics.k8s.io/v1beta1": failure(503, metav1.StatusReasonServiceUnavailable, ""),
		"/api/v1/namespaces":           listOf("Namespace", "", `{"metadata": {"name": "a"}}`, `{"metadata": {"name": "b"}}`),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimSpace(r.URL.Path + " " + r.URL.Query().Get("continue"))
		a, ok := answers[key]
		if !ok {
			a, ok = usual[key]
		}
		if !ok {
			a = listOf("Other", "")
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(a.code)
		_, _ = io.WriteString(w, a.body)
	}))
	defer server.Close()
	client, err := Connect(t.Context(), clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server.URL}}), Flags{})
	if err != nil {
		return strings.ReplaceAll(err.Error(), server.URL, "URL")
	}
	snapshot, err := client.Snapshot(t.Context(), NoUse)
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	if err := snapshot.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSnapshot(t *testing.T) {
	denied := failure(403, metav1.StatusReasonForbidden, "")
	for name, c := range map[string]struct {
		answers map[string]answer
		want    string
	}{
		"metrics are down": {nil, "kind: Namespace\nmetadata:\n  name: b\n"},
		"an expired page": {map[string]answer{
			"/api/v1/namespaces":       listOf("Namespace", `"continue": "old"`, `{"metadata": {"name": "a"}}`),
			"/api/v1/namespaces old":   failure(410, metav1.StatusReasonExpired, `"continue": "fresh"`),
			"/api/v1/namespaces fresh": listOf("Namespace", "", `{"metadata": {"name": "z"}}`),
		}, "  name: a\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: z\n"},
		"a group of rules is not discovered": {map[string]answer{"/apis/karpenter.sh/v1": failure(500, metav1.StatusReasonInternalError, "")},
			"reach the cluster at URL: discover karpenter.sh/v1: no luck"},
		"a custom kind is broken": {map[string]answer{"/apis/karpenter.sh/v1/nodepools": failure(500, "", "")},
			"  - reason: 'the server answered: no luck'\n    resource: nodepools.karpenter.sh\n    stage: scheduler\n"},
		"a built-in kind is broken": {map[string]answer{"/api/v1/serviceaccounts": failure(500, "", "")}, "list serviceaccounts: no luck"},
		"one namespace is open": {map[string]answer{"/api/v1/serviceaccounts": denied, "/api/v1/namespaces/a/serviceaccounts": denied},
			"    except:\n    - b\n    reason: RBAC forbids it\n    resource: serviceaccounts\n"},
		"a namespace is being deleted": {map[string]answer{"/api/v1/namespaces": listOf("Namespace", "", `{"metadata": {"name": "a"}, "status": {"phase": "Terminating"}}`)},
			"status:\n  phase: Terminating\n"},
		"a Kyverno rule has parameters": {map[string]answer{
			"/api/v1":             {200, `{"groupVersion": "v1", "resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": true, "verbs": ["list"]}]}`},
			"/apis":               {200, `{"groups": [{"name": "kyverno.io", "versions": [{"groupVersion": "kyverno.io/v1", "version": "v1"}]}]}`},
			"/apis/kyverno.io/v1": {200, `{"groupVersion": "kyverno.io/v1", "resources": [{"name": "clusterpolicies", "kind": "ClusterPolicy", "verbs": ["list"]}]}`},
			"/apis/kyverno.io/v1/clusterpolicies": listOf("ClusterPolicy", "", `{"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "metadata": {"name": "p"},
				"spec": {"rules": [{"validate": {"cel": {"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}, "paramRef": {"name": "sizes"}}}}]}}`),
			"/api/v1/configmaps": listOf("ConfigMap", "", `{"metadata": {"name": "other", "namespace": "a"}}`, `{"metadata": {"name": "sizes", "namespace": "a"}}`),
		}, "kind: ConfigMap\nmetadata:\n  name: sizes\n"},
		"an account bounds its secrets": {map[string]answer{"/api/v1/serviceaccounts": listOf("ServiceAccount", "",
			`{"metadata": {"name": "x", "namespace": "a", "annotations": {"kubernetes.io/enforce-mountable-secrets": "true"}}, "secrets": [{"name": "s"}]}`)},
			"    kubernetes.io/enforce-mountable-secrets: \"true\"\n  name: x\n  namespace: a\nsecrets:\n- name: s\n"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := snapshotOf(t, c.answers); !strings.Contains(got, c.want) {
				t.Errorf("want\n%s\nin\n%s", c.want, got)
			}
		})
	}
}

// Kyverno prefers v1, which has no PolicyException.
func TestKindOutsideThePreferredVersion(t *testing.T) {
	group := &metav1.APIGroup{Name: "kyverno.io"}
	var lists []*metav1.APIResourceList
	for _, version := range []string{"v1", "v2", "v2beta1"} {
		group.Versions = append(group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: "kyverno.io/" + version})
	}
	group.PreferredVersion = group.Versions[0]
	for _, version := range []string{"v2beta1", "v2"} {
		lists = append(lists, &metav1.APIResourceList{GroupVersion: "kyverno.io/" + version, APIResources: []metav1.APIResource{
			{Name: "policyexceptions", Kind: "PolicyException", Verbs: []string{"list"}},
		}})
	}
	got := index([]*metav1.APIGroup{group}, lists).kinds[schema.GroupKind{Group: "kyverno.io", Kind: "PolicyException"}]
	if diff := cmp.Diff("v2", got.Version); diff != "" {
		t.Error(diff)
	}
}
